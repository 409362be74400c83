import { isUndeclaredField, type EventTerms, type Message, type Violation } from '@rehearsal/core';
import { compileJsonSchemaForPatterns } from '@rehearsal/json-schema';
import type { Adapter } from '../adapter';
import type { BrokerOptions } from '../broker-options';

/** Topics may hold ids, and then there is no end to them. */
const MOST_REMEMBERED = 10_000;

/** The names of a broker's events, by which its trace checks patterns. They outlast a reset. */
export class EventNames implements EventTerms {
  readonly #published = new Set<string>();
  /** By the mock's name. */
  readonly #ofMocks = new Map<string, Set<string>>();
  readonly #connected = new Set<string>();
  readonly #publishers = new Set<string | undefined>();

  constructor(
    private readonly adapter: Adapter,
    private readonly options: BrokerOptions,
    private readonly hasOutsiders: boolean,
  ) {}

  /** A service of this role has been given an address. */
  connected(role: string): void {
    this.#connected.add(role);
  }

  published(topic: string, role: string | undefined): void {
    this.#publishers.add(role);
    if (this.#published.size < MOST_REMEMBERED) this.#published.add(topic);
  }

  /** A mock is there, and has stubs for these operations, topics or filters. */
  mocked(mock: string, ...names: string[]): void {
    this.#ofMocks.set(mock, new Set([...(this.#ofMocks.get(mock) ?? []), ...names]));
  }

  names(): string[] {
    const { schemas = {}, operationField } = this.options;
    const topics = operationField === undefined ? [...this.#published, ...this.adapter.subscriptions()] : [];
    const all = [
      ...topics,
      ...[...this.#ofMocks.values()].flatMap((names) => [...names]),
      ...Object.keys(schemas),
    ];
    // A filter takes a misspelt topic as readily as any.
    return all.filter((name) => !/(^|[./])[#+*]($|[./])/.test(name));
  }

  mayPublish(role: string): boolean {
    return this.#connected.has(role) || this.#ofMocks.has(role) || this.#publishers.has(role);
  }

  mayDeliver(role: string, name: string | undefined): boolean {
    const isConnected = this.#connected.has(role);
    const filters = [
      ...(isConnected ? this.adapter.subscriptions() : []),
      ...(this.#ofMocks.get(role) ?? []),
    ];
    if (isConnected && this.hasOutsiders) return true;
    if (name === undefined || this.options.operationField !== undefined) return filters.length > 0;
    return filters.some((filter) => this.adapter.matches(filter, name));
  }

  hasSchemaFor({ operation, url = '' }: Message): boolean {
    return Object.keys(this.options.schemas ?? {}).some(
      (name) => name === operation || this.adapter.matches(name, url),
    );
  }

  /** Several schemas may each describe a part, and one for a filter is most often only the envelope. */
  misfits(name: string, body: unknown): Violation[] {
    const schemas = Object.entries(this.options.schemas ?? {}).filter(
      ([named]) => named === name || this.adapter.matches(named, name),
    );
    const hasOwn = schemas.some(([named]) => named === name);
    const found = schemas.map(([, schema]) => compileJsonSchemaForPatterns(schema)(body));
    const isKnownToNone = ({ path, message }: Violation): boolean =>
      found.every((misfits) => misfits.some((other) => path.startsWith(other.path))) &&
      (hasOwn || message.includes('Did you mean'));
    return found.flat().filter((misfit) => !isUndeclaredField(misfit) || isKnownToNone(misfit));
  }
}
