import { compileJsonSchemaForPatterns } from '@rehearsal/contracts';
import type { EventTerms, Violation } from '@rehearsal/core';
import type { Adapter } from '../adapter';
import type { BrokerOptions } from '../broker-options';

/** Topics may hold ids, and then there is no end to them. */
const MOST_REMEMBERED = 10_000;

/** The names of a broker's events, by which its trace checks patterns. They outlast a reset. */
export class EventNames implements EventTerms {
  readonly #published = new Set<string>();
  readonly #ofMocks = new Set<string>();

  constructor(
    private readonly adapter: Adapter,
    private readonly options: BrokerOptions,
    private readonly hasOutsiders: boolean,
  ) {}

  published(topic: string): void {
    if (this.#published.size < MOST_REMEMBERED) this.#published.add(topic);
  }

  /** A mock has a stub for this operation, topic or filter. */
  subscribed(name: string): void {
    this.#ofMocks.add(name);
  }

  names(): string[] {
    const { schemas = {}, operationField } = this.options;
    const topics = operationField === undefined ? [...this.#published, ...this.adapter.subscriptions()] : [];
    const all = [...topics, ...this.#ofMocks, ...Object.keys(schemas)];
    // A filter takes a misspelt topic as readily as any.
    return all.filter((name) => !/(^|[./])[#+*]($|[./])/.test(name));
  }

  mayDeliver(name: string | undefined): boolean {
    const filters = [...this.adapter.subscriptions(), ...this.#ofMocks];
    if (this.hasOutsiders) return true;
    if (name === undefined || this.options.operationField !== undefined) return filters.length > 0;
    return filters.some((filter) => this.adapter.matches(filter, name));
  }

  misfits(name: string, body: unknown): Violation[] {
    return (
      Object.entries(this.options.schemas ?? {})
        .filter(([named]) => named === name || this.adapter.matches(named, name))
        .map(([, schema]) => compileJsonSchemaForPatterns(schema)(body))
        .reduce<Violation[] | undefined>(
          (least, one) => (least && least.length <= one.length ? least : one),
          undefined,
        ) ?? []
    );
  }
}
