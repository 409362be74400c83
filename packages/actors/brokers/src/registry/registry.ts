import { loadWriterSchema, type WriterSchema } from '@rehearsal/contracts';
import type { Limits } from '@rehearsal/core';
import { clock, ConnectionError, ContractError, messageOf, ProtocolError } from '@rehearsal/support';
import type { BrokerEvent } from '../broker-event';
import { RegistryClient, type RegistryOption } from './registry-client';
import { mayBeUnframed, PREFIX_LENGTH, schemaIdOf, withSchemaId, type RecordPart } from './schema-id';

export type Framed = Pick<BrokerEvent, 'topic' | 'payload' | 'key'>;

/** Writes a value with a schema's id before it. */
export type Encoder = (value: unknown, validate: boolean) => Buffer;

export interface RegistrySettings {
  readonly timeout: number;
  readonly limits: Limits;
  /** For `verify()`. */
  readonly noteProblem: (problem: string) => void;
}

/** What was found for an id that has no usable schema, where one subject's records have it. */
interface Miss {
  readonly problem: string;
  /** Whether the registry knows neither the id nor the subject. */
  readonly isStranger: boolean;
}

/** The user's schema registry. Reading an event cannot wait, so each schema is fetched before its first event is told of. */
export class Registry {
  readonly #client: RegistryClient;
  /** An id never changes its meaning. */
  readonly #schemas = new Map<number, WriterSchema>();
  readonly #misses = new Map<string, Miss>();
  /** The questions that have no answer yet. */
  readonly #asked = new Map<string, Promise<unknown>>();
  /** After one wait for a registry that does not answer, services are kept waiting no more. */
  #outage: Error | undefined;

  constructor(
    option: RegistryOption,
    private readonly settings: RegistrySettings,
  ) {
    this.#client = new RegistryClient(option);
  }

  /** Never rejects. Undefined if there is nothing to fetch. */
  prepare(events: Iterable<Framed>): Promise<void> | undefined {
    let waits: Set<Promise<void>> | undefined;
    for (const { topic, payload, key } of events) {
      const ofValue = this.#prepare(payload, topic, 'value');
      const ofKey = key && this.#prepare(key, topic, 'key');
      if (ofValue) (waits ??= new Set()).add(ofValue);
      if (ofKey) (waits ??= new Set()).add(ofKey);
    }
    return waits && Promise.all(waits).then(() => undefined);
  }

  /** The schema of bytes that have been prepared, or why there is none. Undefined if they name none. */
  writerOf(bytes: Buffer, topic: string, part: RecordPart): WriterSchema | string | undefined {
    const id = schemaIdOf(bytes);
    if (id === undefined) return undefined;
    const schema = this.#schemas.get(id);
    if (schema) return schema;
    const miss = this.#misses.get(`${id} ${topic}-${part}`);
    if (miss?.isStranger && mayBeUnframed(bytes, part)) return undefined;
    return miss?.problem ?? `The schema ${id} was not fetched from the registry.`;
  }

  /** For the subject's latest schema; undefined if it has none. It asks each time, since services register as they go. */
  async encoderFor(topic: string, part: RecordPart): Promise<Encoder | undefined> {
    const subject = `${topic}-${part}`;
    const deadline = clock.now() + this.settings.timeout;
    try {
      const id = await this.#latestId(subject, deadline);
      if (id === undefined) return undefined;
      const schema = await this.#schema(id, deadline);
      if (schema === undefined) throw new ProtocolError(`It lacks its own schema ${id}.`);
      const what = `For the registry's schema ${id}, the latest of ${subject}, the ${part}`;
      return (value, validate) => withSchemaId(id, schema.write(value, { subject: what, validate }));
    } catch (error) {
      throw new ConnectionError(this.#failure(`the latest schema of ${subject}`, error), { cause: error });
    }
  }

  /** Whether the registry has this schema, and the bytes fit it. */
  async reads(bytes: Buffer, id: number): Promise<boolean> {
    const schema = await this.#schema(id, clock.now() + this.settings.timeout);
    return schema?.read(bytes.subarray(PREFIX_LENGTH)).violations.length === 0;
  }

  /** After a reset, what failed is tried again. */
  forget(): void {
    this.#misses.clear();
    this.#outage = undefined;
  }

  close(): Promise<void> {
    return this.#client.close();
  }

  #prepare(bytes: Buffer, topic: string, part: RecordPart): Promise<void> | undefined {
    const id = schemaIdOf(bytes);
    if (id === undefined || this.#schemas.has(id)) return undefined;
    const subject = `${topic}-${part}`;
    const name = `${id} ${subject}`;
    const report = (): void => {
      const problem = this.writerOf(bytes, topic, part);
      if (typeof problem === 'string')
        this.settings.noteProblem(`The ${part} of a record on "${topic}" cannot be read. ${problem}`);
    };
    if (this.#misses.has(name)) return void report();
    return this.#once(name, async () => {
      const miss = await this.#look(id, subject);
      if (miss) this.#misses.set(name, miss);
    }).then(report);
  }

  async #look(id: number, subject: string): Promise<Miss | undefined> {
    const deadline = clock.now() + this.settings.timeout;
    try {
      if (this.#outage) throw this.#outage;
      if (await this.#schema(id, deadline)) return undefined;
      const problem = `The registry at ${this.#client.address} has no schema ${id}.`;
      return { problem, isStranger: (await this.#latestId(subject, deadline)) === undefined };
    } catch (error) {
      if (clock.now() >= deadline - 1) this.#outage = error as Error;
      return { problem: this.#failure(`the schema ${id}`, error), isStranger: false };
    }
  }

  #failure(wanted: string, error: unknown): string {
    const verb =
      error instanceof ContractError
        ? `has ${wanted} in a form that cannot be used`
        : `did not give ${wanted}`;
    return `The registry at ${this.#client.address} ${verb}. ${messageOf(error)}`;
  }

  #latestId(subject: string, deadline: number): Promise<number | undefined> {
    return this.#once(`latest ${subject}`, () => this.#client.latestId(subject, deadline));
  }

  #schema(id: number, deadline: number): Promise<WriterSchema | undefined> {
    return this.#once(String(id), async () => {
      const registered = this.#schemas.has(id) ? undefined : await this.#client.schema(id, deadline);
      if (registered) this.#schemas.set(id, await loadWriterSchema(registered, this.settings.limits));
      return this.#schemas.get(id);
    });
  }

  #once<Answer>(question: string, ask: () => Promise<Answer>): Promise<Answer> {
    if (!this.#asked.has(question))
      this.#asked.set(
        question,
        ask().finally(() => this.#asked.delete(question)),
      );
    return this.#asked.get(question) as Promise<Answer>;
  }
}
