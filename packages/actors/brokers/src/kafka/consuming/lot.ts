import type { Outcome } from '@rehearsal/core';
import { clock } from '@rehearsal/support';
import type { Receipt } from '../../adapter';
import { Consignment } from '../../recording/consignment';
import type { RecordedEvent } from '../../recording/recorded-event';
import type { Connection } from '../tap/follower';
import type { Member } from './member';

/** The uncommitted deliveries that one fetch made from one partition. */
export class Lot {
  readonly time = clock.now();
  /** `passed`: its consumer has asked for what follows. `handled`: its fetches show that it has done the work. */
  progress: 'fetched' | 'passed' | 'handled' = 'fetched';
  /** Whether its deliveries are pending. */
  isOpen = true;
  readonly #offsets: number[] = [];
  /** An event stands for its delivery in the consignment. */
  readonly #receipts: (Receipt | RecordedEvent)[] = [];
  readonly #consignment: Consignment;
  #committed = 0;

  constructor(
    readonly member: Member,
    readonly connection: Connection,
  ) {
    this.#consignment = new Consignment(member.receiver);
  }

  get isEmpty(): boolean {
    return this.#committed >= this.#offsets.length;
  }

  /** Whether its consumer may still be working on it. The wait for it may end sooner, when its connection closes. */
  get isUnfinished(): boolean {
    return this.isOpen || (this.member.pace !== 'apart' && this.progress !== 'handled');
  }

  get isPartlyCommitted(): boolean {
    return this.#committed > 0;
  }

  get first(): number {
    return this.#offsets[this.#committed] ?? Infinity;
  }

  get last(): number {
    return this.#offsets.at(-1) ?? -1;
  }

  /** Lists a delivery that no fault has touched. */
  hand(offset: number, recorded: RecordedEvent): void {
    const isRepeat = this.#consignment.indexIn(recorded.message.deliveries) >= 0;
    if (!isRepeat) recorded.join(this.#consignment);
    this.add(offset, isRepeat ? recorded.handTo(this.member.receiver) : recorded);
  }

  add(offset: number, receipt: Receipt | RecordedEvent): void {
    this.#offsets.push(offset);
    this.#receipts.push(receipt);
  }

  acknowledgeBelow(offset: number): void {
    while (this.first < offset) this.#tell(this.#receipts[this.#committed++], 'acknowledged');
  }

  /** These will be delivered again, and a commit is then about the new deliveries. */
  giveBackFrom(offset: number): void {
    while (!this.isEmpty && this.last >= offset) {
      this.#offsets.pop();
      this.#tell(this.#receipts.pop(), 'delivered');
    }
  }

  conclude(outcome: Outcome): void {
    this.isOpen = false;
    for (let index = this.#committed; index < this.#receipts.length; index++)
      this.#tell(this.#receipts[index], outcome);
  }

  #tell(receipt: Receipt | RecordedEvent | undefined, outcome: Outcome): void {
    if (typeof receipt === 'function') receipt(outcome);
    else receipt?.conclude(this.#consignment, outcome);
  }
}
