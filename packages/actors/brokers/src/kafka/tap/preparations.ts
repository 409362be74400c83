import type { KafkaContext } from '../kafka-context';
import { Metadata } from '../wire/apis/cluster';
import { InitProducerId } from '../wire/apis/transactions';
import { follow, type Connection, type Follower } from './follower';

/** Keeps the trace from settling while a client waits for what it needs before it can send a record. */
export class Preparations {
  /** Only a first question counts, since clients refresh their metadata for ever. */
  readonly #askedAbout = new WeakMap<Connection, Set<string | null>>();

  readonly followers: Follower[] = [
    follow(Metadata, {
      plan: ({ request, connection }) => {
        const known = this.#askedAbout.get(connection) ?? new Set();
        const fresh = (request.topics ?? []).filter(({ name }) => !known.has(name));
        for (const { name } of fresh) this.#askedAbout.set(connection, known.add(name));
        return fresh[0] && this.#await(connection, `where the topic "${fresh[0].name ?? fresh[0].id}" is`);
      },
    }),
    follow(InitProducerId, { plan: ({ connection }) => this.#await(connection, 'what id its producer has') }),
  ];

  constructor(private readonly host: KafkaContext['host']) {}

  #await({ party }: Connection, question: string): { onResponse: () => void; onLost: () => void } {
    let end = (): void => {};
    const answer = new Promise<void>((resolve) => (end = resolve));
    this.host.holdUp(answer, () => `Kafka has yet to tell ${party.service ?? 'a client'} ${question}.`);
    return { onResponse: () => end(), onLost: () => end() };
  }
}
