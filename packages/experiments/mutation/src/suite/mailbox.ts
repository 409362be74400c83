import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { MessageMutant } from '../mutants/message-mutant';
import type { TestName } from '../result/mutation-result';

/** Set for each run of the suite. It names the folder of that run's mailbox. */
export const MUTATION_VARIABLE = 'REHEARSAL_MUTATION';

/** What one run of the suite is to do: suffer a mutant, look for mutants, or neither. */
export interface Order {
  /** The test files to run. Default: all. */
  readonly files?: readonly string[] | undefined;
  readonly mutant?: MessageMutant | undefined;
  readonly find?: { readonly ignore: readonly string[] } | undefined;
}

/** What a run of the suite has to tell. Files are absolute here. */
export type Note =
  | { readonly kind: 'found'; readonly test: TestName; readonly mutant: MessageMutant }
  | { readonly kind: 'fired'; readonly test: TestName }
  | { readonly kind: 'passed'; readonly test: TestName }
  | { readonly kind: 'finished' }
  | { readonly kind: 'failed'; readonly test: TestName; readonly failure: string };

/** A folder through which the command talks with one run of the suite. */
export class Mailbox {
  readonly #order: string;
  readonly #notes: string;

  constructor(folder = process.env[MUTATION_VARIABLE] ?? '') {
    this.#order = path.join(folder, 'order.json');
    this.#notes = path.join(folder, 'notes.jsonl');
  }

  readOrder(): Order {
    return JSON.parse(readFileSync(this.#order, 'utf8')) as Order;
  }

  writeOrder(order: Order): void {
    writeFileSync(this.#order, JSON.stringify(order));
  }

  /** At once, since a mutant may be about to end the process. */
  post(note: Note): void {
    appendFileSync(this.#notes, `${JSON.stringify(note)}\n`);
  }

  postFailure(test: TestName, failure: string): void {
    this.post({ kind: 'failed', test, failure: stripVTControlCharacters(failure).slice(0, 2000) });
  }

  readNotes(): Note[] {
    const lines = existsSync(this.#notes) ? readFileSync(this.#notes, 'utf8').split('\n') : [];
    return lines.slice(0, -1).map((line) => JSON.parse(line) as Note);
  }
}
