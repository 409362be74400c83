import type { PlainObject } from '@rehearsal/support';
import type { Fingerprint } from '../../recording/fingerprint';
import type { AmqpEvent } from '../amqp-event';
import type { OwnConnection } from '../own-connection';
import { readTable } from '../wire/field-table';
import { hasFlag, type Method, type MethodName } from '../wire/methods';
import { clearUpAfter, deleteQueues, orLocked } from './clear-up';
import { ForeignQueue, type Census, type EstateParts, type QueueUse } from './foreign-queue';
import { Ledger } from './ledger';
import { argumentsOf } from './look-into-queue';

/** `foreign`: it was there before the run used it. `absent`: so far the run has only published to it. */
type Standing = 'made' | 'foreign' | 'absent';

/** What a command does with a name. */
type Use = QueueUse | 'declare' | 'other';

const USES: Partial<Record<MethodName, Use>> = {
  'exchange.declare': 'declare',
  'queue.declare': 'declare',
  'basic.consume': 'borrow',
  'basic.get': 'borrow',
  'queue.purge': 'purge',
  'queue.delete': 'delete',
};

function useIn(method: Method): Use {
  if (hasFlag(method, 'noAck')) return method.name === 'basic.get' ? 'take one' : 'take all';
  return hasFlag(method, 'passive') ? 'other' : (USES[method.name] ?? 'other');
}

/** The broker makes these, and a client cannot. */
function isReserved(name: string): boolean {
  return name === '' || name.startsWith('amq.');
}

/** Knows which queues and exchanges the run has made, so that only those, and only its own events, are ever removed. */
export class Estate {
  readonly foreign = new Map<string, ForeignQueue>();
  readonly #ledger = new Ledger();
  readonly #standings = { queues: new Map<string, Standing>(), exchanges: new Map<string, Standing>() };
  readonly #inquiries = new Map<string, Promise<void>>();
  #connection!: OwnConnection;

  constructor(private readonly parts: EstateParts) {}

  async moveIn(connection: OwnConnection): Promise<void> {
    this.#connection = connection;
    await this.#ledger.open(connection, (entry) =>
      clearUpAfter(connection, this.parts.settings, this.#ledger, entry),
    );
  }

  /** What must be found out before a service's command goes on, if anything. It rejects if the command is refused. */
  vet(method: Method, keys: readonly string[] = []): Promise<unknown> | undefined {
    const { name, exchange, source, queue } = method;
    if (name === 'basic.publish') return this.vetPublish(exchange, keys);
    if (exchange === '' && source === '' && queue === '') return undefined;
    const use = useIn(method);
    // Asking for a queue's size takes nothing from it, and an exclusive queue goes with its connection.
    const isHarmless =
      name === 'queue.declare' && (hasFlag(method, 'passive') || hasFlag(method, 'exclusive'));
    return all([
      this.#vetExchange(exchange, use),
      this.#vetExchange(source, 'other'),
      isHarmless ? undefined : this.#vetQueue(queue, use, method.table),
    ]);
  }

  vetPublish(exchange: string, keys: readonly string[]): Promise<unknown> | undefined {
    if (exchange !== '') return this.#vetExchange(exchange, 'publish');
    return all(keys.map((key) => this.#vetQueue(key, 'publish')));
  }

  /** For a queue that the broker has named. */
  noteMade(queue: string): void {
    this.#settle('queues', queue, 'made');
  }

  isMissing(exchange: string): boolean {
    return this.#standings.exchanges.get(exchange) === 'absent';
  }

  /** Whether a mock may consume the queue, which then holds only what the run sends. */
  async mayStandInAt(name: string): Promise<boolean> {
    await this.#vetQueue(name, 'other');
    return this.foreign.get(name)?.mayStandIn ?? true;
  }

  sent(fingerprint: Fingerprint, isAwaited: boolean): void {
    this.#ledger.noteEvent(fingerprint, isAwaited);
  }

  isLeftOver(event: AmqpEvent): boolean {
    return event.deaths !== undefined && this.#ledger.isOfEarlierRun(event, event.deaths[0]?.queue);
  }

  async purge(): Promise<void> {
    for (const name of new Set(this.#ledger.own.queues)) {
      const queue = this.parts.topology.queues.get(name);
      // A stream cannot be emptied, so its old events are withheld when they come.
      if (queue?.isStream) queue.firstOffset = queue.length;
      if (queue === undefined || queue.owner || queue.isStream) continue;
      await this.#connection.askIfThere((channel) => channel.purgeQueue(name));
      if (!queue.inbox.isAttended) queue.inbox.clear();
    }
    for (const queue of this.foreign.values()) await queue.sweep();
  }

  async moveOut(): Promise<void> {
    const { queues, exchanges } = this.#ledger.own;
    await deleteQueues(this.#connection, queues);
    for (const name of new Set(exchanges))
      await this.#connection.askIfThere((channel) => channel.deleteExchange(name));
    for (const queue of this.foreign.values()) await queue.sweep();
    await this.#ledger.close(
      [...this.foreign].flatMap(([name, { isSwept, past }]) => (isSwept || past === 'strangers' ? name : [])),
    );
  }

  async release(): Promise<void> {
    for (const queue of this.foreign.values()) await queue.release();
  }

  #settle(list: 'queues' | 'exchanges', name: string, standing: Standing): void {
    this.#standings[list].set(name, standing);
    if (standing === 'made') this.#ledger.note(list, name);
    this.#ledger.own.hasMetForeign ||= standing === 'foreign';
  }

  /** One inquiry at a time for each name. What was absent may have been made since, by a client that we do not see. */
  #inquire(
    list: 'queues' | 'exchanges',
    name: string,
    use: Use,
    isThere: () => Promise<unknown>,
  ): Promise<void> | undefined {
    const standing = this.#standings[list].get(name);
    if (isReserved(name) || (standing !== undefined && standing !== 'absent')) return undefined;
    if (standing === 'absent' && use === 'publish' && list === 'queues') return undefined;
    const key = `${list} ${name}`;
    const earlier = this.#inquiries.get(key);
    if (earlier) return earlier.then(() => this.#inquire(list, name, use, isThere));
    const inquiry = isThere()
      .then((found) => {
        if (found === 'locked') this.#standings[list].set(name, 'absent');
        else this.#settle(list, name, found ? 'foreign' : use === 'declare' ? 'made' : 'absent');
      })
      .finally(() => this.#inquiries.delete(key));
    this.#inquiries.set(key, inquiry);
    return inquiry;
  }

  #vetExchange(name: string, use: Use): Promise<void> | undefined {
    return this.#inquire('exchanges', name, use, async () => {
      const found = await this.#connection
        .askIfThere((channel) => channel.checkExchange(name))
        .catch(orLocked);
      if (found) this.parts.topology.foreignExchanges.add(name);
      return found;
    });
  }

  /** @param table The arguments of the service's command. */
  #vetQueue(name: string, use: Use, table?: Buffer): Promise<void> | undefined {
    if (this.parts.topology.queues.get(name)?.owner) return undefined;
    const given = use === 'publish' || table === undefined ? {} : readTable(table);
    const inquiry = this.#inquireQueue(name, use, given)?.then(() => this.#followDeadLetters(name, given));
    if (use === 'declare' || use === 'other') return inquiry;
    const guard = (): Promise<void> | undefined => this.foreign.get(name)?.guard(use);
    return inquiry ? inquiry.then(guard) : guard();
  }

  #inquireQueue(name: string, use: Use, given: PlainObject): Promise<void> | undefined {
    return this.#inquire('queues', name, use, async () => {
      const found = await this.#connection.askIfThere((channel) => channel.checkQueue(name)).catch(orLocked);
      if (typeof found === 'object') await this.#adopt(name, found, given);
      return found;
    });
  }

  /** @param given The arguments of the service's command. */
  async #adopt(name: string, found: Census, given: PlainObject): Promise<void> {
    const isStream = given['x-queue-type'] === 'stream' || 'x-stream-offset' in given;
    const stated = await argumentsOf(this.#connection, name);
    const queue = this.parts.topology.queue(name);
    queue.configure({ ...stated, ...(isStream && { 'x-queue-type': 'stream' }) });
    queue.inbox.hasUnseenWays = true;
    queue.inbox.isLeaky ||= found.consumerCount > 0;
    const parts = { ...this.parts, ledger: this.#ledger, connection: () => this.#connection };
    this.foreign.set(name, new ForeignQueue(queue, found, parts));
  }

  /** The run's events also go where a queue's dead letters do, though no service may ever name that. */
  async #followDeadLetters(name: string, given: PlainObject): Promise<void> {
    const stated = { ...this.parts.topology.queues.get(name)?.arguments, ...given };
    const { 'x-dead-letter-exchange': exchange, 'x-dead-letter-routing-key': next } = stated;
    if (typeof exchange === 'string' && exchange !== '') await this.#vetExchange(exchange, 'other');
    if (exchange !== '' || typeof next !== 'string') return;
    await this.#inquireQueue(next, 'publish', {})?.then(() => this.#followDeadLetters(next, {}));
  }
}

function all(inquiries: readonly (Promise<void> | undefined)[]): Promise<unknown> | undefined {
  const open = inquiries.filter((one) => one !== undefined);
  return open.length === 0 ? undefined : Promise.all(open);
}
