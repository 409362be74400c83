import type { Run } from '@rehearsal/choreography';
import type { Contract } from '@rehearsal/contract';
import { hasMessage, isValid } from '@rehearsal/core';
import { MockResponse } from '@rehearsal/mocks';
import { messageOf } from '@rehearsal/support';
import { smallestValue } from './smallest-value';

const MOST_CONSIDERED = 20;
/** A longer payload is left to be sampled. */
const LONGEST_PAYLOAD = 300;

export interface FirstEvent {
  readonly operation: string;
  /** Whether the role gets it from the test, or else publishes it. */
  readonly isReceived: boolean;
  readonly payload?: unknown;
}

/** The best to learn from come first: those that show a payload, and of these the ones that a stub gets. */
function candidatesOf({ operations }: Contract): FirstEvent[] {
  const cost = ({ payload, isReceived }: FirstEvent): number =>
    (payload === undefined ? 2 : 0) + (isReceived ? 0 : 1);
  return operations
    .slice(0, MOST_CONSIDERED)
    .flatMap((operation): FirstEvent[] => {
      const event = { operation: operation.name, isReceived: operation.events?.action === 'receive' };
      try {
        // It is tried in the form that the test file will have.
        const text = JSON.stringify(smallestValue(operation.codecs.request));
        return text.length > LONGEST_PAYLOAD ? [event] : [{ ...event, payload: JSON.parse(text) }, event];
      } catch {
        return [event];
      }
    })
    .sort((one, other) => cost(one) - cost(other));
}

/** An event that was seen to pass between a mocked role and the test, or why none did. */
export async function firstEvent(
  run: Run,
  role: string,
  contract: Contract,
): Promise<{ event: FirstEvent } | { problem: string }> {
  let problem: string | undefined;
  for (const event of candidatesOf(contract)) {
    const { operation, isReceived, payload } = event;
    try {
      await run.reset();
      if (isReceived) run.eventMock(role).returnFor(operation, new MockResponse());
      await (isReceived ? run.broker() : run.eventMock(role)).publish(operation, payload);
      await run.settled();
      const checks = [hasMessage(run.trace, { [isReceived ? 'to' : 'from']: role, operation }), isValid(run)];
      for (const { pass, message } of checks) if (!pass) throw new Error(message());
      run.verify();
      return { event };
    } catch (error) {
      problem ??= `${operation} failed: ${messageOf(error)}`;
    }
  }
  return { problem: problem ?? 'its contract has no operation' };
}
