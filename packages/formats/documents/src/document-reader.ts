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
import { foldersAbove, locationBelow, staysBelow } from './search-roots';
import { sourceDocument } from './source-document';
import { splitFragment } from './split-fragment';

const MOST_REDIRECTS = 10;

/** How servers say that they have no such file. A bucket that may not be listed says 403. */
const ABSENT = [400, 403, 404, 410];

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
  const mayBeEndpoint =
    search === '' && !/\.(wsdl|xsd|xml|json|ya?ml|proto|protoset|binpb|pb)$/i.test(pathname);
  return mayBeEndpoint ? ` A SOAP service usually publishes it at ${origin}${pathname}?wsdl.` : '';
}

/** Reads one contract's documents, each once, and holds their imports to the rules. */
export class DocumentReader implements ImportReader {
  readonly limits: Limits;
  readonly fragment: string | undefined;
  readonly #importPaths: readonly string[];
  readonly #absences = new WeakSet<object>();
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
    const { location, fragment } = splitFragment(source);
    const { importPaths = [] } = options as { importPaths?: readonly string[] };
    this.fragment = fragment;
    this.#importPaths = importPaths.map((root) => (isHttpUrl(root) ? root : path.resolve(asPath(root))));
    this.#home = isHttpUrl(location) ? parseHttpUrl(location, "A contract's address") : undefined;
    this.#entry = this.#home?.href ?? path.resolve(asPath(location));
    const allowed = [...(options.allowImportsFrom ?? []), ...importPaths.filter(isHttpUrl)].map((origin) =>
      parseHttpUrl(origin, 'Each of allowImportsFrom'),
    );
    this.#origins = new Set([...allowed, ...(this.#home ? [this.#home] : [])].map((url) => url.origin));
  }

  readEntry(): Promise<SourceDocument> {
    return this.#read(this.#entry);
  }

  async readImport(reference: string, from: Place): Promise<SourceDocument> {
    return this.#import(this.#locate(reference.trim(), from), reference, from);
  }

  async findImport(name: string, from: Place): ReturnType<ImportReader['findImport']> {
    if (isHttpUrl(name) || Object.hasOwn(this.#options.importMap ?? {}, name))
      return { document: await this.readImport(name, from), searched: [] };
    // What came from a URL must not climb out of the local folders that it was given.
    const roots = staysBelow(name)
      ? [...this.#importPaths, ...foldersAbove(from.file), ...foldersAbove(this.#entry)]
      : [...foldersAbove(from.file).slice(0, 1), ...(isHttpUrl(from.file) ? [] : this.#importPaths)];
    const searched = [...new Set(roots)];
    const places = searched.map((root) => locationBelow(root, name));
    // A file that imports its own name means one further up, if there is one.
    for (const place of new Set([...places.filter((one) => one !== from.file), ...places])) {
      const document = await this.#importIfThere(place, name, from);
      if (document) return { document, searched: [] };
    }
    return { searched: searched.map((root) => (isHttpUrl(root) ? printableUrl(root) : root)) };
  }

  close(): Promise<void> {
    return this.#http.close();
  }

  async #importIfThere(place: string, name: string, from: Place): Promise<SourceDocument | undefined> {
    if (!isHttpUrl(place))
      return existsSync(place) && statSync(place).isFile() ? this.#import(place, name, from) : undefined;
    try {
      return await this.#import(this.#locate(place, from), name, from);
    } catch (error) {
      if (!this.#absences.has((error as Error).cause as object)) throw error;
      this.#documents.delete(place);
      return undefined;
    }
  }

  async #import(location: string, reference: string, from: Place): Promise<SourceDocument> {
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
