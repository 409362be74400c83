import type { Limits } from '@rehearsal/core';
import type { Place, TextFormat } from '@rehearsal/support';

export interface SourceDocument {
  /** An absolute path, or the URL after redirects. Its imports are relative to this. */
  readonly location: string;
  readonly bytes: Buffer;
  /** The words that can be made out before its format, and so its encoding, is known. */
  readonly glance: string;
  /** Throws `ContractError` if the bytes are not in the encoding that the format states. */
  textAs(format: TextFormat): string;
}

export interface ImportSearch {
  readonly document?: SourceDocument | undefined;
  /** The folders and URLs that did not have it. */
  readonly searched: readonly string[];
}

/** Gives a format the documents that a contract refers to, under the rules for imports. */
export interface ImportReader {
  readonly limits: Limits;
  /** What follows the `#` in the contract's path or URL. */
  readonly fragment: string | undefined;
  /** Reads what `reference`, written at `from`, points to. The same location always gives the same object. */
  readImport(reference: string, from: Place): Promise<SourceDocument>;
  /** Looks for a file by its name below some root: each of `importPaths`, then the folder of `from` and those above. */
  findImport(name: string, from: Place): Promise<ImportSearch>;
}
