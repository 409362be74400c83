import { need } from '../plan';
import { Exchanges } from './exchanges';
import { POLICIES, type Table } from './program';

export interface Letter {
  readonly label: string;
  readonly keys: string[];
  readonly headers: Table | undefined;
  readonly expires: boolean;
  /** Where it has died since a consumer last rejected it. RabbitMQ drops what would go round for ever. */
  readonly graves: string[];
  /** Its place in its queue, and how often it was put back there. */
  readonly place: number;
  readonly returns: number;
}

export interface Consumer {
  readonly name: string;
  readonly channel: string;
  room: number;
  /** RabbitMQ 3 gives it extra room for each message that it drives past the delivery limit. */
  mayHaveMore?: boolean;
  take(letter: Letter): void;
}

export class Queue {
  ready: Letter[] = [];
  /** At most one, so that nothing depends on whose turn it is. */
  consumer: Consumer | undefined;
  /** All that a stream ever got. */
  readonly log: Letter[] = [];
  readonly type: unknown;

  constructor(
    readonly name: string,
    readonly args: Table,
    readonly owner: string | undefined,
  ) {
    this.type = args['x-queue-type'] ?? 'classic';
  }

  setting<T = number>(name: string): T | undefined {
    return (this.args[`x-${name}`] ?? POLICIES[this.name]?.[name]) as T | undefined;
  }

  /** No program reads from one, for that would race with the expiry. */
  get isDelay(): boolean {
    return this.setting('message-ttl') !== undefined;
  }

  serve(): void {
    while (this.consumer && this.consumer.room > 0 && this.ready.length > 0)
      this.consumer.take(this.ready.shift()!);
    need(!this.consumer?.mayHaveMore || this.ready.length === 0);
  }
}

/** The model's queues, and how messages move between them. */
export class Queues {
  readonly byName = new Map<string, Queue>();
  readonly exchanges = new Exchanges();
  /** A dead letter went nowhere, and nobody can tell when. A new binding or queue might still catch it. */
  isFrozen = false;
  /** Who has fed each queue in this step. Two feeders would race. */
  readonly feeders = new Map<Queue, string>();
  #places = 0;

  route(exchange: string, { keys, headers }: Letter): Queue[] {
    return this.exchanges.route(exchange, keys, headers).flatMap((name) => this.byName.get(name) ?? []);
  }

  /** Says whether a wait can see that it has come to rest. */
  put(queue: Queue, letter: Letter, feeder: string): boolean {
    this.#feed(queue, feeder);
    need(this.byName.get(queue.name) === queue && !letter.graves.includes(queue.name));
    if (queue.isDelay) return this.bury(queue, letter, 'expired');
    if (letter.expires) {
      need(queue.type === 'classic' && !queue.consumer && queue.ready.length === 0);
      need(queue.setting('max-length') === undefined && this.bury(queue, letter, 'expired'));
      return true;
    }
    if (queue.type === 'stream') {
      // RabbitMQ 3 cannot store every type of header in a stream, and a stream's length is not to be had.
      need(feeder === 'publish' && !letter.headers?.typed);
      queue.log.push(letter);
    }
    const isFull = queue.ready.length >= (queue.setting('max-length') ?? Infinity);
    need(!isFull || feeder === 'publish');
    if (isFull && queue.setting<string>('overflow') === 'reject-publish') return true;
    queue.ready.push({ ...letter, place: this.#places++, returns: 0 });
    if (isFull) this.bury(queue, queue.ready.shift()!, 'maxlen');
    queue.serve();
    return true;
  }

  putBack(queue: Queue, letters: Letter[], channel: string): void {
    this.#feed(queue, channel);
    need(queue.ready.length + letters.length <= (queue.setting('max-length') ?? Infinity));
    for (const letter of letters) {
      const returned = { ...letter, returns: letter.returns + 1 };
      if (returned.returns > (queue.setting('delivery-limit') ?? Infinity)) this.bury(queue, letter, 'limit');
      // A quorum queue keeps these in the order of their return.
      else queue.ready.splice(queue.ready.filter(({ returns }) => returns > 0).length, 0, returned);
    }
    if (queue.type === 'classic') queue.ready.sort((one, other) => one.place - other.place);
  }

  /** Dead-letters it, and says whether a wait can see that. */
  bury(queue: Queue, letter: Letter, reason: string): boolean {
    const [exchange, key] = ['exchange', 'routing-key'].map((name) =>
      queue.setting<string>(`dead-letter-${name}`),
    );
    if (exchange === undefined) return false;
    const graves = reason === 'rejected' ? [] : [...letter.graves, queue.name];
    const dead = { ...letter, keys: key === undefined ? letter.keys : [key], expires: false, graves };
    const fates = this.route(exchange, dead).map((target) => this.put(target, dead, queue.name));
    this.isFrozen ||= fates.length === 0;
    return fates.includes(true);
  }

  remove(queue: Queue): void {
    this.byName.delete(queue.name);
    this.exchanges.bindings = this.exchanges.bindings.filter(({ target }) => target !== queue.name);
  }

  #feed(queue: Queue, feeder: string): void {
    need((this.feeders.get(queue) ?? feeder) === feeder);
    this.feeders.set(queue, feeder);
  }
}
