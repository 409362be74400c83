import type { MessagePattern, Violation } from '@rehearsal/core';
import type { Direction } from '../direction';
import type { Operation } from '../operation';
import type { EventPlace, EventReading, WireEvent } from './channel-binding';

/** An event, read as a message of one operation. */
export interface EventMatch extends EventReading {
  readonly operation: Operation;
  /** `response` for an event on the channel of the operation's reply. */
  readonly direction: Direction;
}

/** What the contracts make of an event. The members of `EventReading` are the verdict of all `matches` together. */
export interface EventVerdict extends EventReading {
  /** The operation that names it. Undefined if only `schemas` know it, whose keys name no event. */
  readonly name: string | undefined;
  /**
   * Each operation that it belongs to, never none, with senders before receivers and requests before replies. Of the
   * operations on its channel these are the ones whose message it fits, or if there is none, comes nearest to.
   */
  readonly matches: readonly EventMatch[];
}

/** The binding of a contract, or of several together, to a broker: what is needed before the operation is known. */
export interface ContractEvents {
  readonly operations: readonly Operation[];
  /** @internal What the servers of a document speak, in lower case. */
  readonly serverProtocols?: readonly string[];
  /** The single contracts, if this is several together. */
  readonly parts?: readonly ContractEvents[];
  /** Those whose request may be published there, whatever it holds. For `schemas`, `name` counts too. */
  operationsAt(place: EventPlace & Pick<WireEvent, 'name'>): readonly Operation[];
  /** Undefined if the event is on no channel of the contract. Never throws. */
  read(event: WireEvent): EventVerdict | undefined;
  /** Why no event of this operation or topic could have the pattern's `body` and `path`. None if the name is unknown. */
  misfits(name: string, pattern: MessagePattern): readonly Violation[];
}
