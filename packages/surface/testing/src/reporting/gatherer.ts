import { observations } from '@rehearsal/core';
import { Spool, type Observation, type SpoolSettings } from '@rehearsal/report';
import { currentAttempt, type Attempt } from '../runner';
import { SETTINGS_VARIABLE } from './settings-variable';

/** Sorts what happens in a test's process by test, and hands it to the reporter. */
export class Gatherer {
  readonly #ofAttempt = new Map<Attempt, Observation[]>();
  readonly #spools = new Map<string, Spool>();
  #between: Observation[] = [];

  private constructor(private readonly settings: SpoolSettings) {}

  /** Undefined unless a reporter has asked for one. */
  static askedFor(env: Readonly<Record<string, string | undefined>>): Gatherer | undefined {
    const settings = env[SETTINGS_VARIABLE];
    return settings === undefined ? undefined : new Gatherer(JSON.parse(settings) as SpoolSettings);
  }

  /** Those that it holds something of. */
  get attempts(): Attempt[] {
    return [...this.#ofAttempt.keys()];
  }

  /** Hears all from now on. */
  listen(): this {
    observations.subscribe((observation) => this.hear(currentAttempt(), observation as Observation));
    return this;
  }

  hear(attempt: Attempt | undefined, observation: Observation): void {
    if (attempt === undefined) this.#between.push(observation);
    else if (!this.#ofAttempt.get(attempt)?.push(observation)) this.#ofAttempt.set(attempt, [observation]);
  }

  /**
   * For when all the test's hooks have run, and nothing has been reset yet.
   * @param file What the reporter knows the test's file by.
   */
  handOver(file: string, attempt: Attempt): void {
    const heard = this.#ofAttempt.get(attempt);
    this.#ofAttempt.delete(attempt);
    if (heard) this.#spoolOf(file).write(attempt.place(), heard, attempt.failures());
  }

  /** Hands over what happened between the tests. */
  endFile(file: string): void {
    const heard = this.#between;
    this.#between = [];
    if (heard.length > 0) this.#spoolOf(file).write({ titles: [], namesakes: 0 }, heard, []);
  }

  /** One for each file, which keeps a test's tries in order. */
  #spoolOf(file: string): Spool {
    const spool = this.#spools.get(file) ?? new Spool(this.settings, file);
    this.#spools.set(file, spool);
    return spool;
  }
}
