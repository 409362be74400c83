import type { Message } from 'choreo-rehearsal';
import { numberIn } from './store';

export interface Audit {
  readonly messages: number;
  readonly lost: number;
  readonly repeated: number;
  readonly mispaired: number;
  readonly invalid: number;
}

/** Compares messages with what was sent: one request for each number below `calls`, and one reply to it. */
export function audit(messages: readonly Message[], calls: number): Audit {
  const seen = new Uint32Array(2 * calls);
  let [mispaired, invalid] = [0, 0];
  for (const { kind, raw, answers, violations, outcome } of messages) {
    const number = numberIn(raw);
    const slot = 2 * number + (kind === 'request' ? 0 : 1);
    seen[slot] = (seen[slot] ?? 0) + 1;
    if (kind !== 'request' && numberIn(answers?.raw ?? '') !== number) mispaired++;
    if (violations.length > 0 || outcome !== 'delivered') invalid++;
  }
  const lost = seen.filter((times) => times === 0).length;
  const repeated = seen.filter((times) => times > 1).length;
  return { messages: messages.length, lost, repeated, mispaired, invalid };
}
