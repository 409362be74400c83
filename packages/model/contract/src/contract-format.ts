import type { Message } from '@rehearsal/core';
import type { TypeWriter } from '@rehearsal/shapes';
import type { Findings } from './compatibility/findings';
import type { Contract } from './contract';
import type { OperationTypes } from './contract-types';
import type { Fault } from './fault';
import type { ReplyChecker } from './http-binding/reply-check';
import type { Operation } from './operation';
import type { ImportReader, SourceDocument } from './source-document';

/** The alternatives of each member of `OperationTypes`, as TypeScript source. */
export type TypeSources = Record<keyof OperationTypes, string[]>;

/** What the types of a whole run also say of an operation. */
export interface RunTypeSources {
  /** The alternatives of each member, as TypeScript source, and as decoding gives them. */
  readonly members: {
    /** Those of a request in a trace. */
    body: string[];
    path?: string[];
    query?: string[];
    /** The body of a frame that the callee sends, or of an event that answers. */
    frame: string[];
    /** The body of a reply that reports a failure. */
    failure: string[];
    /** For a format with statuses: an object with the reply's body under each. */
    results?: string[];
  };
  /** More names for the same messages. */
  readonly aliases: readonly string[];
  /** Names that are not sure to mean these messages. A hole in braces stands for any text. */
  readonly otherNames: readonly string[];
  /** Whether its callee sends frames. */
  readonly isStreamed: boolean;
}

export interface DocumentLoader {
  /** What its files are usually called. */
  readonly fileName: RegExp;
  /** Whether a file of such a name is a contract by itself. */
  isWhole(document: SourceDocument): boolean;
  /** `possible` is for a document that is none of its own, but of which it can best say what is wrong. */
  detect(document: SourceDocument): 'certain' | 'possible' | undefined;
  load(entry: SourceDocument, reader: ImportReader): Promise<Contract>;
}

/** One kind of contract. It is given only the contracts and operations of its own protocol. */
export interface ContractFormat {
  /** Such as `WSDL`. */
  readonly name: string;
  /** For messages to the user. */
  readonly wording: {
    /** Such as `a WSDL contract`. */
    readonly contract: string;
    /** The names of the classes that call and mock it. */
    readonly client: string;
    readonly mock: string;
  };
  /** Undefined if it has no documents. */
  readonly loader: DocumentLoader | undefined;
  /** The operations of `other` that a caller of `operation` could reach. */
  counterpartsOf(operation: Operation, other: Contract): readonly Operation[];
  /** Adds every reason why `actual` cannot stand in for `expected`. */
  compare(findings: Findings, expected: Operation, actual: Operation): void;
  /** For a format in which an operation that `expected` does not have can disturb those who rely on it. */
  compareAdded?(findings: Findings, added: Operation, expected: Contract): void;
  typesOf(operation: Operation, writer: TypeWriter): TypeSources;
  runTypesOf(operation: Operation, writer: TypeWriter): RunTypeSources;
  /** What a client takes to send a request again, if the message looks like its own. A stored trace has no contracts. */
  inputOf(request: Message): { readonly input: unknown } | undefined;
  /** For a format whose clients throw a failed reply: the fault that such an error tells of. */
  faultOf?(error: unknown): Fault | undefined;
  /** For a format whose operations have a `replyCheck`. */
  readonly replyChecker?: ReplyChecker;
}
