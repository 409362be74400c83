import type { Outcome } from '@rehearsal/core';
import { clock } from '@rehearsal/support';
import type { Receipt } from '../../adapter';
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
  readonly #receipts: Receipt[] = [];
  #committed = 0;

  constructor(
    readonly member: Member,
    readonly connection: Connection,
  ) {}

  get isEmpty(): boolean {
    return this.#committed >= this.#offsets.length;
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

  add(offset: number, receipt: Receipt): void {
    this.#offsets.push(offset);
    this.#receipts.push(receipt);
  }

  acknowledgeBelow(offset: number): void {
    while (this.first < offset) this.#receipts[this.#committed++]?.('acknowledged');
  }

  /** These will be delivered again, and a commit is then about the new deliveries. */
  giveBackFrom(offset: number): void {
    while (!this.isEmpty && this.last >= offset) {
      this.#offsets.pop();
      this.#receipts.pop()?.('delivered');
    }
  }

  conclude(outcome: Outcome): void {
    this.isOpen = false;
    for (let index = this.#committed; index < this.#receipts.length; index++)
      this.#receipts[index]?.(outcome);
  }
}
