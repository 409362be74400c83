import type { Message } from 'choreo-rehearsal';
import { priceReply, priceRequest } from '../../support/store-rig';
import type { FullTrace } from './programs/full-trace';
import type { Volume } from './programs/volume';
import { audit } from './support/audit';
import { runCapped } from './support/run-capped';

const FLAWLESS = { lost: 0, repeated: 0, mispaired: 0, invalid: 0 };

test.each([
  ['separate', 2, 4096],
  ['shared', 1, 768],
])('through an interceptor and a mock with %s traces, no message goes astray', async (name, traces, cap) => {
  const volume = await runCapped<Volume>('volume', name, cap);

  expect(volume).toMatchObject({ wrongReplies: 0, inFlight: 0, matched: 1 });
  expect(volume.traces).toEqual(Array(traces).fill({ messages: 2 * volume.calls, ...FLAWLESS }));
});

test('a million messages are saved and loaded again', async () => {
  const { saved, loaded, misplaced } = await runCapped<FullTrace>('full-trace', 'file', 4096);

  expect([loaded, misplaced]).toEqual([saved, 0]);
});

test('a trace takes the two million messages that the manual states, and then fails loudly', async () => {
  expect(await runCapped('full-trace', 'limit', 1024)).toMatchObject({ held: 2_000_000 });
});

test('the audit notices a message that is lost, repeated or paired with the wrong reply', () => {
  const request = (name: string): object => ({ kind: 'request', raw: Buffer.from(priceRequest(name)) });
  const reply = { kind: 'response', raw: Buffer.from(priceReply(1)), answers: request('0') };
  const messages = [request('0'), request('1'), request('1'), reply].map((message) => ({
    ...message,
    violations: [],
    outcome: 'delivered',
  }));

  expect(audit(messages as unknown as Message[], 2)).toMatchObject({ lost: 1, repeated: 1, mispaired: 1 });
});
