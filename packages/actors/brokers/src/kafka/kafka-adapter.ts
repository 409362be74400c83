import type { Adapter, AdapterHost, AdapterSettings, IdleGroup } from '../adapter';
import { keyMatches } from '../amqp/model/binding';
import type { EventOptions, Party } from '../broker-event';
import type { Inbox } from '../recording/inbox';
import type { RecordedEvent } from '../recording/recorded-event';
import type { Link, Tap } from '../taps/link';
import { Consuming } from './consuming/consuming';
import { Estate } from './estate/estate';
import type { KafkaContext } from './kafka-context';
import type { KafkaEvent } from './kafka-event';
import { LogBook } from './log-book';
import { atMost } from './own/at-most';
import { Cluster } from './own/cluster';
import { compose } from './producing/compose';
import { Producing } from './producing/producing';
import { replyRoute } from './reply-headers';
import { Directions } from './tap/directions';
import { KafkaTap } from './tap/kafka-tap';
import { Offer } from './tap/offer';
import { Preparations } from './tap/preparations';

/** All that is learnt between a start and a stop. */
interface Parts extends KafkaContext {
  readonly estate: Estate;
  readonly producing: Producing;
  readonly consuming: Consuming;
  readonly offer: Offer;
}

function assemble(host: AdapterHost<KafkaEvent>, settings: AdapterSettings): Parts {
  const context = { host, settings, log: new LogBook(!settings.isEmbedded), cluster: new Cluster(settings) };
  const estate = new Estate(context);
  const producing = new Producing(context, estate);
  const consuming = new Consuming(context, producing, estate);
  const parts = [new Preparations(host), new Directions(context.cluster), estate, producing, consuming];
  const offer = new Offer(parts.flatMap((part) => part.followers));
  return { ...context, estate, producing, consuming, offer };
}

export class KafkaAdapter implements Adapter<KafkaEvent> {
  readonly hasExchanges = false;
  readonly hasPartitions = true;
  readonly carriesHeaders = true;
  /** Contracts give mocks filters such as `orders.*.placed`. No topic's name has a wildcard. */
  readonly matches = keyMatches;
  #parts: Parts;

  constructor(host: AdapterHost<KafkaEvent>, settings: AdapterSettings) {
    this.#parts = assemble(host, settings);
  }

  async connect(url: URL, onLoss: (cause: unknown) => void): Promise<void> {
    await this.#parts.cluster.connect(url, onLoss);
    await this.#parts.estate.lineUp(url, onLoss);
  }

  turn(): Promise<void> {
    return this.#parts.estate.turn();
  }

  moveIn(): Promise<void> {
    return this.#parts.estate.moveIn();
  }

  tap(link: Link, party: Party): Tap {
    const tap = new KafkaTap(link, party, this.#parts.offer, this.#parts);
    this.#parts.consuming.clients.connected(tap);
    return tap;
  }

  compose(topic: string, payload: Buffer, options: EventOptions): KafkaEvent {
    return compose(topic, payload, options);
  }

  replyRoute(event: KafkaEvent): { topic: string; options: EventOptions } | undefined {
    return replyRoute(event);
  }

  vet(event: KafkaEvent): Promise<unknown> {
    return Promise.all([this.#parts.producing.vet(event), this.#parts.consuming.vet(event.topic)]);
  }

  send(event: KafkaEvent, recorded: RecordedEvent): Promise<void> {
    return this.#parts.producing.send(event, recorded);
  }

  sent(): void {}

  route(event: KafkaEvent): Inbox[] {
    return this.#parts.consuming.route(event);
  }

  inboxes(): Inbox[] {
    return this.#parts.consuming.inboxes();
  }

  subscriptions(): string[] {
    return this.#parts.consuming.subscriptions();
  }

  joining(service: string): string | undefined {
    return this.#parts.consuming.joining(service);
  }

  regroup(service: string): boolean {
    return this.#parts.consuming.clients.regroup(service);
  }

  idleMembers(service: string): IdleGroup[] {
    return this.#parts.consuming.idleMembers(service);
  }

  cut(party: Party, mayReconnect: boolean): void {
    this.#parts.consuming.clients.cut(party, mayReconnect);
  }

  endPeriod(): void {
    this.#parts.log.forget();
    this.#parts.producing.endPeriod();
    this.#parts.consuming.endPeriod();
  }

  /** Nothing is deleted: fetches leave out what the log book has forgotten. */
  async purge(): Promise<void> {}

  async cleanUp(): Promise<void> {
    await this.#parts.consuming.clients.leaveAll();
    await this.#parts.estate.moveOut();
  }

  async disconnect(): Promise<void> {
    await atMost(this.#parts.settings.timeout, this.#parts.consuming.clients.leaveAll());
    await this.#parts.estate.leave();
    this.#parts.cluster.close();
  }

  forget(): void {
    this.#parts = assemble(this.#parts.host, this.#parts.settings);
  }
}
