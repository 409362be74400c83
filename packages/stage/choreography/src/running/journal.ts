import { lineRedactor, observe, type Trace } from '@rehearsal/core';
import { clock } from '@rehearsal/support';
import type { Cast } from '../definition/cast';

const MOST_ENTRIES = 1000;

export interface JournalEntry {
  readonly time: number;
  readonly service: string;
  readonly text: string;
  /** Whether the service printed it. Otherwise it is what happened to the service. */
  readonly isOutput: boolean;
}

export interface ServiceNoted {
  readonly kind: 'service';
  readonly entry: JournalEntry;
  /** Those that the service plays. */
  readonly roles: readonly string[];
  readonly trace: Trace;
}

/** What the services did since the last reset, besides sending messages. */
export class Journal {
  since = clock.now();
  #deaths: Error[] = [];
  #entries: JournalEntry[] = [];
  readonly #printers = new Map<string, (line: string) => string>();
  readonly #mourners = new Set<(death: Error) => void>();

  constructor(
    private readonly trace: Trace,
    private readonly cast: Cast,
    private readonly onOutput: ((service: string, line: string) => void) | undefined,
  ) {}

  get deaths(): readonly Error[] {
    return this.#deaths;
  }

  get entries(): readonly JournalEntry[] {
    return this.#entries;
  }

  noteOutput(service: string, text: string): void {
    this.#add({ time: clock.now(), service, text, isOutput: true });
    if (this.onOutput === undefined) return;
    if (!this.#printers.has(service))
      this.#printers.set(
        service,
        lineRedactor(() => this.trace.redactor),
      );
    this.onOutput(service, this.#printers.get(service)?.(text) ?? '');
  }

  noteEvent(service: string, text: string): void {
    this.#add({ time: clock.now(), service, text, isOutput: false });
  }

  /** For one who follows a run that is never verified, as at the command line. */
  announce(service: string, text: string): void {
    this.onOutput?.(service, text);
  }

  noteDeath(service: string, error: Error): void {
    this.trace.redactor.error(error);
    this.noteEvent(service, 'died');
    this.#deaths.push(error);
    this.trace.feed.interrupt(error);
    for (const mourn of this.#mourners) mourn(error);
  }

  /** Rejects as soon as a service dies meanwhile. */
  unlessOneDies(work: Promise<unknown>): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#mourners.add(reject);
      void work.then(resolve, reject).finally(() => this.#mourners.delete(reject));
    });
  }

  forgetDeaths(): void {
    this.#deaths = [];
  }

  forgetEntries(): void {
    this.since = clock.now();
    this.#entries = [];
  }

  #add(entry: JournalEntry): void {
    // A copy of the service "east" is called "east#2".
    const roles = this.cast.player(entry.service.replace(/#\d+$/, ''))?.roles.map(({ name }) => name) ?? [];
    observe<ServiceNoted>({ kind: 'service', entry, roles, trace: this.trace });
    if (this.#entries.push(entry) > 2 * MOST_ENTRIES) this.#entries = this.#entries.slice(-MOST_ENTRIES);
  }
}
