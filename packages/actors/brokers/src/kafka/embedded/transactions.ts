import { refuse, type ErrorName, type Surroundings } from './service';

/** Kafka's default for `transaction.max.timeout.ms`. */
const LONGEST_TIMEOUT = 900_000;
const LAST_EPOCH = 32_766;

/** A partition, or the offsets of a group. */
export interface Part {
  conclude(producerId: number, producerEpoch: number, isCommitted: boolean): void;
}

interface Identity {
  readonly producerId: number;
  readonly producerEpoch: number;
}

interface Claim extends Identity {
  readonly transactionalId: string;
}

/** What is known of one transactional id. */
interface Owner {
  producerId: number;
  producerEpoch: number;
  /** An epoch that no other producer has taken over from, so that its producer may ask for the next. */
  formerEpoch?: number | undefined;
  timeout: number;
  open?: { readonly parts: Set<Part>; readonly stopTimer: () => void } | undefined;
  /** The verdict on the last transaction, for an EndTxn that comes twice. */
  wasCommitted?: boolean | undefined;
}

/** Gives out producer ids, and coordinates transactions. `fenced` is the error that the client knows for an old epoch. */
export class Transactions {
  readonly #owners = new Map<string, Owner>();
  #producerCount = 0;

  constructor(private readonly surroundings: Surroundings) {}

  newProducer(): Identity {
    return { producerId: this.#producerCount++, producerEpoch: 0 };
  }

  takeOver(claim: Claim, timeout: number, fenced: ErrorName): Identity {
    if (claim.transactionalId === '') refuse('INVALID_REQUEST');
    if (timeout <= 0 || timeout > LONGEST_TIMEOUT) refuse('INVALID_TRANSACTION_TIMEOUT');
    const known = this.#owners.get(claim.transactionalId);
    const isResuming = claim.producerId >= 0;
    if (known) {
      const isOwner =
        claim.producerId === known.producerId &&
        [known.producerEpoch, known.formerEpoch].includes(claim.producerEpoch);
      if (isResuming && !isOwner) refuse(fenced);
      if (known.open) this.#fence(known);
      known.producerEpoch++;
    }
    const { producerId, producerEpoch } =
      known && known.producerEpoch < LAST_EPOCH ? known : this.newProducer();
    const formerEpoch = isResuming ? claim.producerEpoch : undefined;
    this.#owners.set(claim.transactionalId, { producerId, producerEpoch, formerEpoch, timeout });
    return { producerId, producerEpoch };
  }

  add(claim: Claim, parts: readonly Part[], fenced: ErrorName): void {
    const owner = this.#ownerFor(claim, fenced);
    owner.open ??= {
      parts: new Set(),
      stopTimer: this.surroundings.after(owner.timeout, () => this.#fence(owner)),
    };
    for (const part of parts) owner.open.parts.add(part);
  }

  checkPart(claim: Claim, part: Part, knowsAbortable: boolean): void {
    if (!this.#ownerFor(claim, 'INVALID_PRODUCER_EPOCH').open?.parts.has(part))
      refuse(
        knowsAbortable ? 'TRANSACTION_ABORTABLE' : 'INVALID_TXN_STATE',
        'The partition was not added to the transaction.',
      );
  }

  end(claim: Claim, isCommitted: boolean, fenced: ErrorName): void {
    const owner = this.#ownerFor(claim, fenced);
    if (owner.open) this.#conclude(owner, isCommitted);
    else if (owner.wasCommitted !== isCommitted) refuse('INVALID_TXN_STATE');
  }

  #ownerFor({ transactionalId, producerId, producerEpoch }: Claim, fenced: ErrorName): Owner {
    const owner = this.#owners.get(transactionalId);
    if (owner?.producerId !== producerId) refuse('INVALID_PRODUCER_ID_MAPPING');
    return owner.producerEpoch === producerEpoch ? owner : refuse(fenced);
  }

  #fence(owner: Owner): void {
    owner.formerEpoch = owner.producerEpoch++;
    this.#conclude(owner, false);
  }

  #conclude(owner: Owner, isCommitted: boolean): void {
    owner.open?.stopTimer();
    for (const part of owner.open?.parts ?? [])
      part.conclude(owner.producerId, owner.producerEpoch, isCommitted);
    owner.open = undefined;
    owner.wasCommitted = isCommitted;
  }
}
