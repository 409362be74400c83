import type { ContractOptions, SourceDocument } from '@rehearsal/contract';
import type { Limits } from '@rehearsal/core';
import {
  authHeaders,
  checkHeaders,
  decompressedBody,
  DEFAULT_TIMEOUT,
  headerOf,
  isHttpUrl,
  NO_BODY,
  parseHttpUrl,
  printableUrl,
  urlAuth,
  type HttpCaller,
} from '@rehearsal/http';
import { ContractError, type Place } from '@rehearsal/support';
import { sourceDocument } from './source-document';

const MOST_REDIRECTS = 10;
/** How servers say that they have no such file. A bucket that may not be listed says 403. */
const ABSENT = [400, 403, 404, 410];

function refusalHint(status: number, { origin, pathname, search }: URL): string {
  if (status === 401 || status === 403) return ' Give credentials with the auth option.';
  const mayBeEndpoint =
    search === '' && !/\.(wsdl|xsd|xml|json|ya?ml|proto|protoset|binpb|pb)$/i.test(pathname);
  return mayBeEndpoint ? ` A SOAP service usually publishes it at ${origin}${pathname}?wsdl.` : '';
}

/** Fetches one contract's documents, from the origins that it may use. */
export class DocumentFetcher {
  readonly #home: URL | undefined;
  readonly #options: ContractOptions;
  readonly #limits: Limits;
  readonly #http: HttpCaller;
  readonly #origins: Set<string>;
  readonly #absences = new Set<unknown>();

  /** @param home The contract's own address, unless it is a file. */
  constructor(home: URL | undefined, options: ContractOptions, limits: Limits, http: HttpCaller) {
    const { allowImportsFrom = [], importPaths = [] } = options;
    this.#home = home;
    this.#options = options;
    this.#limits = limits;
    this.#http = http;
    const allowed = [
      ...allowImportsFrom.map((origin) => parseHttpUrl(origin, 'Each of allowImportsFrom')),
      ...importPaths.filter(isHttpUrl).map((root) => parseHttpUrl(root, 'A URL in importPaths')),
    ];
    this.#origins = new Set([...allowed, ...(home ? [home] : [])].map((url) => url.origin));
  }

  close(): Promise<void> {
    return this.#http.close();
  }

  /** Whether `fetch` threw this because the server has no such document. */
  isAbsence(error: unknown): boolean {
    return this.#absences.has(error);
  }

  checkOrigin(url: URL, action: string, from: Place): void {
    if (this.#origins.has(url.origin)) return;
    const remedy = `Allow it with allowImportsFrom: ['${url.origin}'], or point importMap at a local copy.`;
    throw new ContractError(`${action}, which is not where the contract came from. ${remedy}`, from);
  }

  async fetch(url: URL, redirects = 0): Promise<SourceDocument> {
    const {
      auth = this.#home && urlAuth(this.#home),
      headers = {},
      timeout = DEFAULT_TIMEOUT,
      signal,
    } = this.#options;
    const { maxBodyBytes } = this.#limits;
    const credentials =
      url.origin === this.#home?.origin
        ? { ...checkHeaders(authHeaders(auth)), ...checkHeaders(headers) }
        : {};
    const request = {
      method: 'GET',
      url: '',
      headers: { 'accept-encoding': 'gzip, br', ...credentials },
      body: NO_BODY,
    };
    const response = await this.#http.send(url, request, { timeout, signal, maxBodyBytes });
    const location = url.origin + url.pathname + url.search;
    const place = { file: printableUrl(location) };

    const next =
      response.status >= 300 && response.status < 400 ? headerOf(response.headers, 'location') : undefined;
    const target = next === undefined ? null : URL.parse(next, location);
    if (target !== null) {
      if (redirects === MOST_REDIRECTS)
        throw new ContractError(`redirects more than ${MOST_REDIRECTS} times.`, place);
      // The same server moving us to HTTPS is still the contract's origin; any other place needs the user's say.
      if (url.protocol === 'http:' && target.protocol === 'https:' && target.hostname === url.hostname) {
        this.#origins.add(target.origin);
      }
      this.checkOrigin(target, `redirects to ${printableUrl(target)}`, place);
      return this.fetch(target, redirects + 1);
    }
    if (response.status !== 200) {
      const hint = refusalHint(response.status, url);
      const error = new ContractError(
        `the server answered HTTP ${response.status} instead of the contract.${hint}`,
        place,
      );
      if (ABSENT.includes(response.status)) this.#absences.add(error);
      throw error;
    }
    const bytes = decompressedBody(response, maxBodyBytes);
    return sourceDocument(location, bytes, headerOf(response.headers, 'content-type'));
  }
}
