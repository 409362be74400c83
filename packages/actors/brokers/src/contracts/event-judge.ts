import { verdictOf, type ContractEvents, type EventVerdict, type WireEvent } from '@rehearsal/contract';
import { TOMBSTONE, type Message } from '@rehearsal/core';
import type { CloudEvent } from '@rehearsal/http';
import { bindingOf } from './channel-names';
import { declarationsOf, isOfDocument } from './declarations';
import { judgeCloudEvent } from './envelopes';
import { withFormViolations } from './form-violations';

/** An answer is the reply of its request's operation, wherever it was sent. One that has no reply leaves it to its channel. */
function judgeWire(contract: ContractEvents, wire: WireEvent, request?: Message): EventVerdict | undefined {
  const verdict = contract.read(wire);
  if (request === undefined) return verdict;
  const replies = declarationsOf(request).flatMap(({ operation, direction }) => {
    const { response } = bindingOf(operation);
    if (response === undefined || direction !== 'request') return [];
    return [{ ...response.read(wire), operation, direction: 'response' as const }];
  });
  if (replies.length === 0) return verdict;
  // The requester's document may have an operation of its own for receiving it.
  const others = verdict?.matches.filter(
    (one) => !isOfDocument(one) || (one.direction === 'request' && one.violations.length === 0),
  );
  const own = verdictOf(replies) as EventVerdict;
  const matches = [...own.matches, ...(others ?? [])];
  return {
    ...own,
    matches,
    violations: [...own.violations, ...(others ?? []).flatMap((one) => one.violations)],
  };
}

/** @param request The event that it answers. */
export function judgeEvent(
  contract: ContractEvents,
  wire: WireEvent,
  cloudEvent: CloudEvent | undefined,
  request?: Message,
): EventVerdict | undefined {
  const judge = (view: WireEvent): EventVerdict | undefined => judgeWire(contract, view, request);
  if (wire.payload === TOMBSTONE) return judge(wire);
  return withFormViolations(cloudEvent ? judgeCloudEvent(wire, cloudEvent, judge) : judge(wire), cloudEvent);
}
