import type { Receipt } from '../../adapter';
import type { Command } from '../wire/frames';
import { hasFlag, newMethod, type Method } from '../wire/methods';
import type { ChannelEnds } from './channel-ends';

const MULTIPLE = 1;
const REQUEUE = 1;

interface Unanswered {
  /** Undefined for a copy of ours. */
  readonly brokerTag: number | undefined;
  readonly receipt: Receipt;
}

/** A transaction's answers, which count only once it is committed. */
interface Transaction {
  readonly answers: { readonly tag: number; readonly delivery: Unanswered; readonly method: Method }[];
  /** What we have told the broker in the service's place. */
  readonly own: Method[];
}

/** What a service makes of the deliveries on one channel. */
export class ChannelAnswers {
  /** Until a fault has struck, the service's answers go on as they are. */
  isRenumbered = false;
  #unanswered = new Map<number, Unanswered>();
  #transaction: Transaction | undefined;

  constructor(private readonly ends: ChannelEnds) {}

  await(serviceTag: number, brokerTag: number | undefined, receipt: Receipt): void {
    this.#unanswered.set(serviceTag, { brokerTag, receipt });
  }

  /** Takes the service's `basic.ack`, `basic.nack` or `basic.reject`. */
  answered(command: Command): void {
    const { method } = command;
    const { deliveryTag } = method;
    const isMultiple = hasFlag(method, 'multiple');
    const isKnown = this.#unanswered.has(deliveryTag) || (isMultiple && deliveryTag === 0);
    if (!this.isRenumbered) this.ends.toBroker(command);
    // The broker must still refuse it, and not take it for another delivery.
    else if (!isKnown) this.ends.toBroker({ method: { ...method, deliveryTag: Number.MAX_SAFE_INTEGER } });
    if (!isKnown) return;
    for (const tag of isMultiple ? this.#unanswered.keys() : [deliveryTag]) {
      const delivery = this.#unanswered.get(tag);
      if (delivery === undefined || (tag > deliveryTag && deliveryTag !== 0)) break;
      this.#unanswered.delete(tag);
      if (this.isRenumbered && delivery.brokerTag !== undefined) {
        const flags = isMultiple ? method.flags & ~MULTIPLE : method.flags;
        this.ends.toBroker({ method: { ...method, deliveryTag: delivery.brokerTag, flags } });
      }
      if (this.#transaction) this.#transaction.answers.push({ tag, delivery, method });
      else conclude(delivery, method);
    }
  }

  /** Answers a delivery that the service will not get: takes it, or gives it back. */
  answerInstead(brokerTag: number | undefined, isTaken: boolean): void {
    this.isRenumbered = true;
    if (brokerTag === undefined) return;
    const method = newMethod(isTaken ? 'basic.ack' : 'basic.reject', {
      deliveryTag: brokerTag,
      flags: isTaken ? 0 : REQUEUE,
    });
    this.#transaction?.own.push(method);
    this.ends.toBroker({ method });
  }

  /** Follows the `tx` methods, after they have gone on. */
  changeMode({ name }: Method): void {
    if (name === 'tx.select') this.#transaction ??= { answers: [], own: [] };
    const transaction = this.#transaction;
    if (transaction && name === 'tx.commit') {
      transaction.own.length = 0;
      for (const { delivery, method } of transaction.answers.splice(0)) conclude(delivery, method);
    }
    if (transaction && name === 'tx.rollback') {
      for (const method of transaction.own) this.ends.toBroker({ method });
      this.rollBack();
    }
  }

  rollBack(): void {
    const taken = this.#transaction?.answers.splice(0) ?? [];
    const restored = taken.map(({ tag, delivery }) => [tag, delivery] as const);
    this.#unanswered = new Map([...this.#unanswered, ...restored].sort(([one], [other]) => one - other));
  }

  /** The broker takes back all that is unanswered. */
  requeueAll(outcome: 'rejected' | 'failed'): void {
    for (const { receipt } of this.#unanswered.values()) receipt(outcome, true);
    this.#unanswered.clear();
  }
}

function conclude({ receipt }: Unanswered, method: Method): void {
  receipt(method.name === 'basic.ack' ? 'acknowledged' : 'rejected', hasFlag(method, 'requeue'));
}
