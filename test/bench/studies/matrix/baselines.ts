import { isDeepStrictEqual } from 'node:util';
import { generatedTests, type Message, type RSClient } from 'choreo-rehearsal';
import { INPUTS, REFUSED_INPUTS } from '../../../../examples/matrix/tests/inputs';

/** Requests for each operation from the contract, as many well-formed ones, and as many that must be refused. */
export const BASELINE_RUNS = 100;

/** Whether the tests generated for one operation fail: on a crash, an invalid reply, or operands wrongly refused or accepted. */
export async function failsGeneratedTests(client: RSClient, operation: string): Promise<boolean> {
  const tests = generatedTests(client, {
    operations: [operation],
    inputs: INPUTS,
    refusedInputs: REFUSED_INPUTS,
  });
  return (await tests.check({ runs: BASELINE_RUNS, maxShrinks: 0 })).verdict === 'violated';
}

/** The replies that a client got since it was last reset, in order. */
export function repliesOf(client: RSClient): unknown[] {
  const replies = client.trace.filter((message: Message) => message.answers !== undefined).messages;
  return replies.map(({ status, raw }) => [status, raw.toString()]);
}

/** The second baseline: the same requests, with every reply compared to the original's, to the last digit. */
export function failsSnapshot(client: RSClient, original: readonly unknown[]): boolean {
  return !isDeepStrictEqual(repliesOf(client), original);
}
