import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { FileError } from '../errors/errors';
import { messageOf } from '../errors/foreign-error';
import type { Message } from '../messages/message';
import { clock } from '../runtime/clock';
import { toStoredMessage } from './stored-message';

export const TRACE_FORMAT = 'rehearsal-trace';
export const TRACE_VERSION = 1;

const BATCH = 500;

/**
 * Writes JSON Lines: a header, the messages, and an end mark whose absence shows that the file was cut off.
 * Writing a message again replaces it. Writes are synchronous, so a killed process loses at most one line.
 */
export class TraceFileWriter {
  readonly #file: string;
  readonly #descriptor: number;

  constructor(file: string) {
    this.#file = file;
    this.#descriptor = this.#attempt(() => {
      mkdirSync(path.dirname(file), { recursive: true });
      return openSync(file, 'w');
    });
    this.#writeLines([{ format: TRACE_FORMAT, version: TRACE_VERSION }]);
  }

  write(messages: readonly Message[]): void {
    this.#writeLines(messages.map(toStoredMessage));
  }

  /** @param isWhole Whether the file holds the whole story, and so gets the end mark. */
  close(isWhole: boolean): void {
    try {
      if (isWhole) this.#writeLines([{ end: true }]);
    } finally {
      closeSync(this.#descriptor);
    }
  }

  #writeLines(lines: readonly object[]): void {
    const text = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
    this.#attempt(() => writeFileSync(this.#descriptor, text));
  }

  #attempt<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      throw new FileError(`cannot be written: ${messageOf(error)}`, { file: this.#file }, { cause: error });
    }
  }
}

/** Writes in batches, so that servers in this process go on answering. */
export async function writeTraceFile(
  file: string,
  messages: readonly Message[],
  isWhole: boolean,
): Promise<void> {
  const writer = new TraceFileWriter(file);
  let start = 0;
  try {
    for (; start < messages.length; start += BATCH) {
      if (start > 0) await clock.nextTurn();
      writer.write(messages.slice(start, start + BATCH));
    }
  } finally {
    writer.close(isWhole && start >= messages.length);
  }
}
