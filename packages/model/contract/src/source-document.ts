import type { Limits } from '@rehearsal/core';
import type { Place, TextFormat } from '@rehearsal/support';

export interface SourceDocument {
  /** An absolute path, or the URL after redirects. Its imports are relative to this. */
  readonly location: string;
  /** The words that can be made out before its format, and so its encoding, is known. */
  readonly glance: string;
  /** Throws `ContractError` if the bytes are not in the encoding that the format states. */
  textAs(format: TextFormat): string;
}

/** Gives a format the documents that a contract refers to, under the rules for imports. */
export interface ImportReader {
  readonly limits: Limits;
  /** Reads what `reference`, written at `from`, points to. The same location always gives the same object. */
  readImport(reference: string, from: Place): Promise<SourceDocument>;
}
