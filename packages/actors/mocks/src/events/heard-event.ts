import { declarationsOf, isOfDocument, type Payloads, type Reach } from '@rehearsal/brokers';
import type { ContractEvents, Operation } from '@rehearsal/contract';
import type { Message, Violation } from '@rehearsal/core';
import type { Subscription } from './subscriptions';

/** An event, as one mock's contract has it. */
export class HeardEvent {
  /** Those whose request it is. */
  readonly operations: readonly Operation[] = [];
  readonly violations: readonly Violation[] = [];
  readonly #names: readonly string[];

  /** @param contract The mock's own, or else its broker's. */
  constructor(
    private readonly message: Message,
    private readonly payloads: Payloads,
    contract: ContractEvents | undefined,
  ) {
    const { documents, own } = payloads.contracts;
    this.#names = payloads.namesOf(message);
    if (documents === undefined) return;
    const declarations = declarationsOf(message);
    // Among all the contracts, another's message may have come nearer to an invalid event.
    const isCrowdedOut =
      contract &&
      contract !== own &&
      !declarations.some(({ operation }) => contract.operations.includes(operation));
    const verdict = isCrowdedOut ? payloads.judgeAgain(contract, message) : undefined;
    this.operations = (verdict?.matches ?? declarations)
      .filter((one) => one.direction === 'request' && isOfDocument(one))
      .map(({ operation }) => operation);
    if (contract) this.violations = (verdict ?? message).violations;
  }

  /** Those that it comes to: by its operation first, then by its topic, and then by the filters from the latest. */
  reached(all: Iterable<Subscription>, reaches: Reach): Subscription[] {
    return [...all]
      .filter(
        (one) => this.#rankOf(one) !== undefined && one.sources.some((source) => reaches(one.name, source)),
      )
      .reverse()
      .sort((one, other) => Number(this.#rankOf(one)) - Number(this.#rankOf(other)));
  }

  /** On a channel with several operations, a stub serves the events of those that it fits. */
  isOfOperationOf({ operation }: Subscription): boolean {
    return !operation || this.operations.length === 0 || this.operations.includes(operation);
  }

  #rankOf({ name, operation, isByOperation }: Subscription): number | undefined {
    const { url: topic = '' } = this.message;
    if (name === topic) return 1;
    if (isByOperation) return operation && this.operations.includes(operation) ? 0 : undefined;
    if (this.#names.includes(name)) return 0;
    return this.payloads.dialect.matches(name, topic) ? 2 : undefined;
  }
}
