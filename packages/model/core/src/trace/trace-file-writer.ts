import { statSync } from 'node:fs';
import {
  cannotBeWritten,
  jsonLines,
  lazy,
  openDraft,
  replaceFile,
  standardStreamAt,
  type Draft,
} from '@rehearsal/support';
import type { Message } from '../messages/message';
import { digestsOf } from './request-digests';
import type { SpanCoverage } from './span-source';
import { storeThrough, toStoredMessage, type OutsideStream } from './stored-message';

export const TRACE_FORMAT = 'rehearsal-trace';
export const TRACE_VERSION = 1;

// A trace file is JSON Lines: a header, the messages, and an end mark whose absence shows that it was cut off.
const HEADER = { format: TRACE_FORMAT, version: TRACE_VERSION };
const END = { end: true };

/** Gives the lines of one file. A stream that was opened outside it is described once, with its first frame. */
function lineMaker(isListed: (request: Message) => boolean): (message: Message) => object {
  const keys = new WeakMap<Message, number>();
  let lastKey = 0;
  const outside = (stream: Message, { redactor }: Message): OutsideStream => {
    const key = keys.get(stream);
    if (key !== undefined) return { key };
    keys.set(stream, ++lastKey);
    return { key: lastKey, request: storeThrough(redactor.joining(stream.redactor), stream) };
  };
  return (message) => {
    const { stream } = message;
    const stored = toStoredMessage(message);
    const isOutside = stream !== undefined && (message.isOfEarlierStream || !isListed(stream));
    return {
      ...stored,
      ...(isOutside && { stream: outside(stream, message) }),
      digests: digestsOf(message, stored),
    };
  };
}

function holdsSomething(file: string): boolean {
  return !standardStreamAt(file) && (statSync(file, { throwIfNoEntry: false })?.size ?? 0) > 0;
}

/**
 * Records messages as they pass. Writing a message again replaces it. Writes are synchronous, so a killed process
 * loses at most one line. An earlier recording stays until the first message takes its place.
 */
export class TraceFileWriter {
  readonly #file: string;
  readonly #written = new WeakSet<Message>();
  readonly #lineOf = lineMaker((request) => this.#written.has(request));
  #draft: Draft | undefined;

  constructor(file: string) {
    this.#file = file;
    this.#attempt(() => (holdsSomething(file) ? openDraft(file).close() : this.#begin([])));
  }

  /** Whether an earlier recording is still in the file, since there was no message. */
  get keepsEarlier(): boolean {
    return this.#draft === undefined;
  }

  write(message: Message): void {
    this.#add(this.#lineOf(message));
    this.#written.add(message);
  }

  /** @param isWhole Whether the file holds the whole story, and so gets the end mark. */
  close(isWhole: boolean): void {
    try {
      if (isWhole && !this.keepsEarlier) this.#add(END);
    } finally {
      this.#draft?.close();
    }
  }

  #add(line: object): void {
    this.#attempt(() => (this.#draft ? append(this.#draft, [line]) : this.#begin([line])));
  }

  #begin(lines: readonly object[]): void {
    const draft = openDraft(this.#file);
    try {
      append(draft, [HEADER, ...lines]);
      draft.putInPlace();
    } catch (error) {
      draft.close();
      throw error;
    }
    this.#draft = draft;
  }

  #attempt(action: () => void): void {
    try {
      action();
    } catch (error) {
      throw cannotBeWritten(this.#file, error);
    }
  }
}

function append(draft: Draft, lines: readonly object[]): void {
  for (const line of jsonLines(lines)) draft.writeNow(line);
}

/** What a file says of its trace, apart from the messages. */
export interface TraceFacts {
  readonly truncated: boolean;
  /** Those of the run, if there can be no others. */
  readonly roles?: readonly string[] | undefined;
  readonly spans?: SpanCoverage | undefined;
}

function* linesOf(messages: readonly Message[], { truncated, roles, spans }: TraceFacts): Generator<object> {
  const listed = lazy(() => new Set(messages));
  const lineOf = lineMaker((request) => listed().has(request));
  yield { ...HEADER, roles, spans };
  for (const message of messages) yield lineOf(message);
  if (!truncated) yield END;
}

export function writeTraceFile(file: string, messages: readonly Message[], facts: TraceFacts): Promise<void> {
  return replaceFile(file, jsonLines(linesOf(messages, facts)));
}
