import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  checkContractOptions,
  type ContractOptions,
  type ImportReader,
  type SourceDocument,
} from '@rehearsal/contract';
import { resolveLimits, type Limits } from '@rehearsal/core';
import {
  authHeaders,
  bodyTooLarge,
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
  type OpenHttp,
} from '@rehearsal/http';
import { ContractError, LimitError, messageOf, readFileBytes, type Place } from '@rehearsal/support';
import { checkLocation } from './check-location';
import { sourceDocument } from './source-document';

const MOST_REDIRECTS = 10;

function asPath(location: string): string {
  return location.startsWith('file:') ? fileURLToPath(location) : location;
}

function unescaped(reference: string): string {
  try {
    return decodeURIComponent(reference);
  } catch {
    return reference;
  }
}

function refusalHint(status: number, { origin, pathname, search }: URL): string {
  if (status === 401 || status === 403) return ' Give credentials with the auth option.';
  const mayBeEndpoint = search === '' && !/\.(wsdl|xsd|xml|json|ya?ml)$/i.test(pathname);
  return mayBeEndpoint ? ` A SOAP service usually publishes it at ${origin}${pathname}?wsdl.` : '';
}

/** Reads one contract's documents, each once, and holds their imports to the rules. */
export class DocumentReader implements ImportReader {
  readonly limits: Limits;
  readonly #options: ContractOptions;
  readonly #entry: string;
  readonly #home: URL | undefined;
  readonly #origins: Set<string>;
  readonly #http: HttpCaller;
  readonly #documents = new Map<string, Promise<SourceDocument>>();

  constructor(source: string, options: ContractOptions, openHttp: OpenHttp) {
    checkLocation(source);
    checkContractOptions(options);
    this.limits = resolveLimits(options.limits);
    this.#options = options;
    this.#http = openHttp(options);
    this.#home = isHttpUrl(source) ? parseHttpUrl(source, "A contract's address") : undefined;
    this.#entry = this.#home?.href ?? path.resolve(asPath(source));
    const allowed = (options.allowImportsFrom ?? []).map((origin) =>
      parseHttpUrl(origin, 'Each of allowImportsFrom'),
    );
    this.#origins = new Set([...allowed, ...(this.#home ? [this.#home] : [])].map((url) => url.origin));
  }

  readEntry(): Promise<SourceDocument> {
    return this.#read(this.#entry);
  }

  async readImport(reference: string, from: Place): Promise<SourceDocument> {
    const location = this.#locate(reference.trim(), from);
    if (!this.#documents.has(location) && this.#documents.size > this.limits.maxImports) {
      throw new LimitError(
        `${from.file} takes the contract past ${this.limits.maxImports} imports. Raise limits.maxImports.`,
      );
    }
    try {
      return await this.#read(location);
    } catch (error) {
      if (error instanceof LimitError || this.#options.signal?.aborted) throw error;
      throw new ContractError(`cannot import "${reference}": ${messageOf(error)}`, from, { cause: error });
    }
  }

  close(): Promise<void> {
    return this.#http.close();
  }

  #locate(reference: string, from: Place): string {
    const isRemote = isHttpUrl(from.file) || isHttpUrl(reference);
    const url = isRemote ? URL.parse(reference, isHttpUrl(from.file) ? from.file : undefined) : null;
    const { importMap = {} } = this.#options;
    const key = [reference, url?.href].find((name) => name !== undefined && Object.hasOwn(importMap, name));
    const mapped = key === undefined ? undefined : importMap[key];
    if (mapped !== undefined) return isHttpUrl(mapped) ? mapped : path.resolve(asPath(mapped));

    if (!isRemote) {
      const beside = (name: string): string =>
        path.resolve(path.dirname(from.file), asPath(name).replaceAll('\\', '/'));
      return existsSync(beside(reference)) ? beside(reference) : beside(unescaped(reference));
    }
    if (url === null || !isHttpUrl(url.href)) {
      throw new ContractError(
        `a contract read from a URL may not import "${reference}". Map it with importMap.`,
        from,
      );
    }
    this.#checkOrigin(url, `imports "${reference}"`, from);
    url.hash = '';
    return url.href;
  }

  #checkOrigin(url: URL, action: string, from: Place): void {
    if (this.#origins.has(url.origin)) return;
    const remedy = `Allow it with allowImportsFrom: ['${url.origin}'], or point importMap at a local copy.`;
    throw new ContractError(`${action}, which is not where the contract came from. ${remedy}`, from);
  }

  #read(location: string): Promise<SourceDocument> {
    const document =
      this.#documents.get(location) ??
      (isHttpUrl(location) ? this.#fetch(new URL(location)) : this.#open(location));
    this.#documents.set(location, document);
    return document;
  }

  async #open(file: string): Promise<SourceDocument> {
    const { maxBodyBytes } = this.limits;
    if (existsSync(file) && statSync(file).size > maxBodyBytes)
      throw bodyTooLarge(maxBodyBytes, ` in ${file}`);
    return sourceDocument(file, await readFileBytes(file, ContractError));
  }

  async #fetch(url: URL, redirects = 0): Promise<SourceDocument> {
    const {
      auth = this.#home && urlAuth(this.#home),
      headers = {},
      timeout = DEFAULT_TIMEOUT,
      signal,
    } = this.#options;
    const { maxBodyBytes } = this.limits;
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
      this.#checkOrigin(target, `redirects to ${printableUrl(target)}`, place);
      return this.#fetch(target, redirects + 1);
    }
    if (response.status !== 200) {
      const hint = refusalHint(response.status, url);
      throw new ContractError(
        `the server answered HTTP ${response.status} instead of the contract.${hint}`,
        place,
      );
    }
    const bytes = decompressedBody(response, maxBodyBytes);
    return sourceDocument(location, bytes, headerOf(response.headers, 'content-type'));
  }
}
