import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  checkContractOptions,
  type ContractOptions,
  type ImportReader,
  type ImportSearch,
  type SourceDocument,
} from '@rehearsal/contract';
import { resolveLimits, type Limits } from '@rehearsal/core';
import { bodyTooLarge, isHttpUrl, parseHttpUrl, printableUrl, type OpenHttp } from '@rehearsal/http';
import { ContractError, LimitError, messageOf, readFileBytes, type Place } from '@rehearsal/support';
import { checkLocation } from './check-location';
import { DocumentFetcher } from './document-fetcher';
import { locationBelow, searchRoots } from './search-roots';
import { sourceDocument } from './source-document';
import { splitFragment } from './split-fragment';

function asPath(location: string): string {
  return location.startsWith('file:') ? fileURLToPath(location) : location;
}

function absolute(location: string): string {
  return isHttpUrl(location) ? location : path.resolve(asPath(location));
}

function unescaped(reference: string): string {
  try {
    return decodeURIComponent(reference);
  } catch {
    return reference;
  }
}

/** Reads one contract's documents, each once, and holds their imports to the rules. */
export class DocumentReader implements ImportReader {
  readonly limits: Limits;
  readonly fragment: string | undefined;
  readonly #importPaths: readonly string[];
  readonly #options: ContractOptions;
  readonly #entry: string;
  readonly #fetcher: DocumentFetcher;
  /** The locations of the imports, and the names of those that servers did not have. */
  readonly #counted = new Set<string>();
  readonly #documents = new Map<string, Promise<SourceDocument>>();

  constructor(source: string, options: ContractOptions, openHttp: OpenHttp) {
    checkLocation(source);
    checkContractOptions(options);
    this.limits = resolveLimits(options.limits);
    this.#options = options;
    const { location, fragment } = splitFragment(source);
    const home = isHttpUrl(location) ? parseHttpUrl(location, "A contract's address") : undefined;
    this.fragment = fragment;
    this.#importPaths = (options.importPaths ?? []).map(absolute);
    this.#entry = home?.href ?? absolute(location);
    this.#fetcher = new DocumentFetcher(home, options, this.limits, openHttp(options));
  }

  readEntry(): Promise<SourceDocument> {
    return this.#read(this.#entry);
  }

  async readImport(reference: string, from: Place): Promise<SourceDocument> {
    return this.#import(this.#locate(reference.trim(), from), reference, from);
  }

  async findImport(name: string, from: Place): Promise<ImportSearch> {
    if (isHttpUrl(name) || Object.hasOwn(this.#options.importMap ?? {}, name))
      return { document: await this.readImport(name, from), searched: [] };
    const searched = searchRoots(name, from.file, this.#entry, this.#importPaths);
    const places = searched.map((root) => locationBelow(root, name));
    // A file that imports its own name means one further up, if there is one.
    for (const place of new Set([...places.filter((one) => one !== from.file), ...places])) {
      const document = await this.#importIfThere(place, name, from);
      if (document) return { document, searched: [] };
    }
    if (searched.some(isHttpUrl)) this.#count(name, from);
    return { searched: searched.map((root) => (isHttpUrl(root) ? printableUrl(root) : root)) };
  }

  close(): Promise<void> {
    return this.#fetcher.close();
  }

  async #importIfThere(place: string, name: string, from: Place): Promise<SourceDocument | undefined> {
    if (!isHttpUrl(place))
      return existsSync(place) && statSync(place).isFile() ? this.#import(place, name, from) : undefined;
    const location = this.#locate(place, from);
    try {
      return await this.#import(location, name, from);
    } catch (error) {
      if (!this.#fetcher.isAbsence((error as Error).cause)) throw error;
      this.#counted.delete(location);
      return undefined;
    }
  }

  #count(location: string, from: Place): void {
    const { maxImports } = this.limits;
    if (location !== this.#entry && this.#counted.add(location).size > maxImports)
      throw new LimitError(
        `${from.file} takes the contract past ${maxImports} imports. Raise limits.maxImports.`,
      );
  }

  async #import(location: string, reference: string, from: Place): Promise<SourceDocument> {
    this.#count(location, from);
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
    if (mapped !== undefined) return absolute(mapped);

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
    this.#fetcher.checkOrigin(url, `imports "${reference}"`, from);
    url.hash = '';
    return url.href;
  }

  #read(location: string): Promise<SourceDocument> {
    const document =
      this.#documents.get(location) ??
      (isHttpUrl(location) ? this.#fetcher.fetch(new URL(location)) : this.#open(location));
    this.#documents.set(location, document);
    return document;
  }

  async #open(file: string): Promise<SourceDocument> {
    const { maxBodyBytes } = this.limits;
    if (existsSync(file) && statSync(file).size > maxBodyBytes)
      throw bodyTooLarge(maxBodyBytes, ` in ${file}`);
    return sourceDocument(file, await readFileBytes(file, ContractError));
  }
}
