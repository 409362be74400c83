import assert from 'node:assert';
import type { Trace } from 'choreo-rehearsal';

/** A figure counts only if every call was recorded, and can be read. */
export function checkRecording(trace: Trace, calls: number): void {
  assert.equal(trace.length, 2 * calls);
  const reply = trace.messages.at(-1);
  assert(reply);
  assert.equal(reply.body?.getChild('orderId').value, 'order-1');
  assert.deepEqual([...reply.violations, ...(reply.answers?.violations ?? [])], []);
}
