import type { PlainObject } from '@rehearsal/support';
import type { AdapterHost, AdapterSettings } from '../../adapter';
import { fingerprintOf } from '../../recording/fingerprint';
import { refuseWaitingEvents } from '../../turns/waiting-events';
import type { AmqpEvent } from '../amqp-event';
import type { Queue } from '../model/queue';
import type { Topology } from '../model/topology';
import { OwnConnection } from '../own-connection';
import type { Ledger } from './ledger';
import { sift, type Verdict } from './look-into-queue';

export interface EstateParts {
  readonly host: AdapterHost<AmqpEvent>;
  readonly settings: AdapterSettings;
  readonly topology: Topology;
}

/** `borrow` is to read with acknowledgements, so that a message can be given back. */
export type QueueUse = 'publish' | 'borrow' | 'take one' | 'take all' | 'purge' | 'delete';

export interface Census {
  readonly messageCount: number;
  readonly consumerCount: number;
}

/**
 * What was in it when the run first used it. `clean`: nothing. `unknown`: messages that may all be of runs.
 * `strangers`: messages that are not.
 */
type Past = 'clean' | 'unknown' | 'strangers';

interface Look {
  readonly wasRedelivered: boolean;
  readonly headers: PlainObject | undefined;
}

/** A queue that was there before the run. Its own messages are never consumed or removed, but the run's are. */
export class ForeignQueue {
  past: Past = 'clean';
  /** Whether all the run's events have been taken out of it. */
  isSwept = false;
  /** How many messages at its head are strangers, where that is known. */
  #ahead = 0;
  /** By content, our events as they were before we looked at them, which marked them as redelivered. */
  readonly #lookedAt = new Map<string, Look[]>();
  readonly #claimInDeliveries: (event: AmqpEvent) => boolean;
  /** Holds its strangers, which go back when it closes. */
  #holder: OwnConnection | undefined;

  constructor(
    private readonly queue: Queue,
    private readonly found: Census,
    private readonly parts: EstateParts & {
      readonly ledger: Ledger;
      readonly connection: () => OwnConnection;
    },
  ) {
    const { ledger } = parts;
    this.#claimInDeliveries = ledger.tally();
    const mostOfRuns = ledger.mostEventsIn(queue.name);
    // Reading a stream takes nothing from it.
    if (found.messageCount === 0 || queue.isStream) return;
    this.past = found.messageCount > mostOfRuns ? 'strangers' : 'unknown';
    if (mostOfRuns === 0) this.#ahead = found.messageCount;
  }

  get mayStandIn(): boolean {
    return this.past === 'clean' && this.found.consumerCount === 0;
  }

  /** What must be done before a service's command goes on, if anything. It rejects if that is refused. */
  guard(use: QueueUse): Promise<void> | undefined {
    if (use === 'purge' || use === 'delete') return this.#guardEmptying(use);
    if (this.past === 'clean' || (this.past === 'unknown' && use === 'borrow')) return undefined;
    // We can take our events out again from behind the strangers, unless that wears them out or pushes them out.
    const isFragile = this.#countsLooks || this.#has('x-max-length', 'x-max-length-bytes');
    if (use === 'publish' && (!isFragile || (this.past === 'unknown' && this.#countsLooks))) return undefined;
    return this.#guardStrangers(use);
  }

  /** What to do with a delivery that the service could give back. Undefined if it is to have it. */
  judge(event: AmqpEvent, isRedelivered: boolean): Verdict | undefined {
    // A message that a client held when the run began was not counted.
    if (this.queue.isStream || (this.past === 'clean' && !isRedelivered)) return undefined;
    if (isRedelivered && this.parts.host.recall(event, true)) return undefined;
    if (this.#claimInDeliveries(event)) return undefined;
    if (this.parts.ledger.isOfEarlierRun(event, this.queue.name)) return 'remove';
    // One of the queue's other consumers has let it go.
    if (this.past === 'clean' && this.found.consumerCount > 0) return undefined;
    this.past = 'strangers';
    return 'stop';
  }

  /** How a delivery was before we looked at it, if we have. */
  takeLook(event: AmqpEvent): Look | undefined {
    return this.#lookedAt.size === 0 ? undefined : this.#lookedAt.get(fingerprintOf(event).content)?.shift();
  }

  /** Takes the run's events out. */
  async sweep(): Promise<void> {
    const { inbox, isStream } = this.queue;
    const hasNoneOfOurs = this.#ahead > 0 && inbox.waiting.isEmpty;
    this.isSwept = false;
    if (isStream || hasNoneOfOurs || (this.past !== 'clean' && this.#countsLooks)) return;
    let strangers = 0;
    if ((await this.#census()).messageCount > 0) {
      let ahead = this.#has('x-max-priority') ? 0 : this.#ahead;
      const claim = this.parts.ledger.tally();
      await this.#sift((event) => {
        if (ahead-- <= 0 && (claim(event) || this.parts.ledger.isOfEarlierRun(event, this.queue.name)))
          return 'remove';
        strangers++;
        return 'leave';
      });
    }
    // What an outsider has sent during the run is for the services, unless each look wears it out.
    if (this.past !== 'clean' || this.#countsLooks) {
      this.past = strangers > 0 ? 'strangers' : 'clean';
      this.#ahead = strangers;
    }
    this.#lookedAt.clear();
    this.isSwept = true;
    if (!inbox.isAttended) inbox.clear();
  }

  async release(): Promise<void> {
    await this.#holder?.close();
  }

  /** A quorum queue counts a look as a delivery, and allows only so many. */
  get #countsLooks(): boolean {
    return this.queue.arguments['x-queue-type'] === 'quorum';
  }

  #has(...names: (keyof PlainObject)[]): boolean {
    return names.some((name) => name in this.queue.arguments);
  }

  #refusal(): Error {
    return refuseWaitingEvents(`The queue "${this.queue.name}"`);
  }

  async #census(): Promise<Census> {
    const found = await this.parts.connection().askIfThere((channel) => channel.checkQueue(this.queue.name));
    return found ?? { messageCount: 0, consumerCount: 0 };
  }

  #sift(judge: (event: AmqpEvent, isRedelivered: boolean) => Verdict): Promise<void> {
    return sift(this.parts.connection(), this.parts.settings, this.queue.name, judge);
  }

  /** Looks at its messages as far as the first stranger, or the first of the run's, and removes those of earlier runs. */
  async #look(isOneEnough = false): Promise<void> {
    const { ledger } = this.parts;
    const claim = isOneEnough ? this.#claimInDeliveries : ledger.tally();
    this.past = 'clean';
    this.#lookedAt.clear();
    await this.#sift((event, wasRedelivered) => {
      const isOurs =
        (isOneEnough && wasRedelivered && this.parts.host.recall(event) !== undefined) || claim(event);
      const { content } = fingerprintOf(event);
      const look = { wasRedelivered, headers: event.properties.headers };
      if (isOurs) this.#lookedAt.set(content, [...(this.#lookedAt.get(content) ?? []), look]);
      else if (ledger.isOfEarlierRun(event, this.queue.name)) return 'remove';
      else this.past = 'strangers';
      if (isOurs && isOneEnough) this.past = 'unknown';
      return isOurs && !isOneEnough ? 'leave' : 'stop';
    });
  }

  async #guardEmptying(use: 'purge' | 'delete'): Promise<void> {
    const { messageCount, consumerCount } = await this.#census();
    // A stream's history and what other clients hold are in no count.
    if (use === 'delete' && (this.queue.isStream || consumerCount > this.queue.consumers.length))
      throw this.#refusal();
    if (messageCount === 0 || this.queue.isStream) return;
    if (messageCount > this.parts.ledger.mostEventsIn(this.queue.name)) throw this.#refusal();
    if (this.past === 'unknown') await this.#look();
    if (this.past === 'strangers') throw this.#refusal();
    if (use === 'purge') this.#lookedAt.clear();
  }

  async #guardStrangers(use: QueueUse): Promise<void> {
    // RabbitMQ 3 puts a message back at the end of a quorum queue that has no limit.
    const keepsOrder = !this.#countsLooks || this.#has('x-delivery-limit');
    if (this.past === 'unknown') await this.#look(use === 'take one' && keepsOrder);
    else if ((await this.#census()).messageCount === 0) [this.past, this.#ahead] = ['clean', 0];
    if (this.past !== 'strangers') return;
    const isInOrder = !this.#countsLooks && !this.#has('x-max-priority');
    if (use === 'publish' || !isInOrder || this.#ahead === 0 || this.queue.inbox.waiting.isEmpty)
      throw this.#refusal();
    // The run's own events wait behind them, and would be left there if the service could not read.
    const { host, settings, connection } = this.parts;
    host.noteProblem(this.#refusal().message);
    const count = this.#ahead;
    [this.past, this.#ahead] = ['clean', 0];
    this.#holder = await new OwnConnection(connection().url, settings).open();
    const channel = await this.#holder.channel();
    for (let held = 0; held < count && (await channel.get(this.queue.name));) held++;
  }
}
