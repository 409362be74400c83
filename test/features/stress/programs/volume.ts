import { Interceptor, Trace } from 'choreo-rehearsal';
import { Pool } from 'undici';
import { priceRequest } from '../../../support/store-rig';
import { audit, type Audit } from '../support/audit';
import { retainedBytes } from '../support/memory';
import { sized } from '../support/size';
import { echoingStore, inParallel, numberIn } from '../support/store';

const CONNECTIONS = 32;

export interface Volume {
  readonly calls: number;
  /** As the caller saw them. */
  readonly wrongReplies: number;
  readonly inFlight: number;
  readonly traces: readonly Audit[];
  readonly matched: number;
  readonly bytesPerMessage: number;
  readonly rawBytesPerMessage: number;
}

/** `separate`: mock and interceptor each have a trace. `shared`: both record in one, which has each message once. */
export async function measure(name: string): Promise<Volume> {
  const calls = sized(name === 'shared' ? 50_000 : 500_000);
  const trace = name === 'shared' ? new Trace() : undefined;
  await using mock = await echoingStore(undefined, { trace }).start();
  await using interceptor = await new Interceptor({ trace }).intercept().to(mock);
  const traces = [...new Set([interceptor.trace, mock.trace])];
  const { origin, pathname: path } = new URL(interceptor.url);
  const pool = new Pool(origin, { connections: CONNECTIONS });
  const before = await retainedBytes();

  let wrongReplies = 0;
  await inParallel(calls, CONNECTIONS, async (number) => {
    const request = { path, headers: { 'content-type': 'text/xml' }, body: priceRequest(String(number)) };
    const { body } = await pool.request({ method: 'POST', ...request });
    if (numberIn(await body.text()) !== number) wrongReplies++;
  });
  await pool.close();
  mock.verify();

  const audits = traces.map(({ messages }) => audit(messages, calls));
  const matched = interceptor.trace.filter({
    operation: 'getPrice',
    body: { name: String(calls - 1) },
  }).length;
  const rawBytes = mock.trace.messages.reduce((sum, { raw }) => sum + raw.length, 0);
  return {
    ...{ calls, wrongReplies, matched, traces: audits },
    inFlight: traces.flatMap(({ inFlight }) => inFlight).length,
    bytesPerMessage: Math.round(((await retainedBytes()) - before) / (2 * calls * traces.length)),
    rawBytesPerMessage: Math.round(rawBytes / (2 * calls)),
  };
}
