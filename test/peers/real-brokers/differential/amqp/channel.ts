import { need } from '../plan';
import type { Mode } from './program';
import type { Consumer, Letter, Queue, Queues } from './queues';

export interface Held {
  readonly tag: number;
  readonly queue: Queue;
  readonly letter: Letter;
  readonly consumer: Consumer | undefined;
}

export type Verdict = 'ack' | 'requeue' | 'discard';

/** The model of one channel, from its opening to its closing. */
export class Channel {
  lastTag = 0;
  held: Held[] = [];
  /** The name of its consumer of direct replies. */
  listener: string | undefined;
  /** A direct reply uses up a delivery tag in RabbitMQ 4 and not in 3, so later tags are not known. */
  hasHadReply = false;
  /** What its transaction has so far. */
  publishes: { letter: Letter; targets: Queue[] }[] = [];
  verdicts: { held: Held[]; verdict: Verdict }[] = [];
  /** What it was sent in this step, and from where. Two sources would race for the delivery tags. */
  arrivals: string[] = [];
  #source: string | undefined;

  constructor(
    readonly name: string,
    readonly mode: Mode,
    private readonly queues: Queues,
  ) {}

  get role(): string {
    return this.name[0]!;
  }

  get consumed(): Queue[] {
    return [...this.queues.byName.values()].filter(({ consumer }) => consumer?.channel === this.name);
  }

  /** What the queue has yet to hear about. */
  owedTo(queue: Queue): Held[] {
    return [...this.held, ...this.verdicts.flatMap(({ held }) => held)].filter((one) => one.queue === queue);
  }

  arrive(label: string, source: string): void {
    need(this.arrivals.length === 0 || this.#source === source);
    this.#source = source;
    this.arrivals.push(label);
  }

  hold(queue: Queue, letter: Letter, noAck: boolean, consumer?: Consumer): void {
    this.lastTag++;
    if (noAck) return;
    need(!this.hasHadReply);
    this.held.push({ tag: this.lastTag, queue, letter, consumer });
    if (consumer) consumer.room--;
  }

  /** Takes out what a tag covers. Nothing means that the broker does not know the tag. */
  release(tag: number, multiple: boolean): Held[] | undefined {
    const isAll = multiple && tag === 0;
    if (!isAll && !this.held.some((one) => one.tag === tag)) return undefined;
    const covered = this.held.filter((one) => isAll || one.tag === tag || (multiple && one.tag < tag));
    this.held = this.held.filter((one) => !covered.includes(one));
    return covered;
  }

  settle(held: Held[], verdict: Verdict): void {
    for (const queue of new Set(held.map((one) => one.queue))) {
      const own = held.filter((one) => one.queue === queue);
      const letters = own.map(({ letter }) => letter);
      // A stream takes only acknowledgements, and the order of a quorum queue's batch depends on the version.
      need(verdict === 'ack' || queue.type === 'classic' || (queue.type === 'quorum' && own.length === 1));
      // The queue gets a batch for each consumer tag, in no set order.
      const isOneBatch = new Set(own.map(({ consumer }) => consumer)).size === 1;
      need(isOneBatch || verdict === 'ack' || (verdict === 'requeue' && !queue.consumer));
      if (verdict === 'requeue') this.queues.putBack(queue, letters, this.name);
      if (verdict === 'discard') for (const letter of letters) this.queues.bury(queue, letter, 'rejected');
      for (const { consumer, letter } of own) {
        if (!consumer) continue;
        consumer.room++;
        consumer.mayHaveMore ||= verdict === 'requeue' && letter.returns === queue.setting('delivery-limit');
      }
      queue.serve();
    }
  }

  rollBack(): void {
    this.held = [...this.held, ...this.verdicts.flatMap(({ held }) => held)].sort((a, b) => a.tag - b.tag);
    [this.publishes, this.verdicts] = [[], []];
  }

  close(): void {
    this.rollBack();
    for (const queue of this.consumed) queue.consumer = undefined;
    this.listener = undefined;
    this.settle(
      this.held.splice(0).filter(({ queue }) => queue.type !== 'stream'),
      'requeue',
    );
  }
}
