import http from 'node:http';
import { text } from 'node:stream/consumers';
import { ConnectionError, TimeoutError, type Trace } from 'choreo-rehearsal';
import { send } from '../../support/soap-rig';
import {
  connectTo,
  failureOf,
  PATIENTLY,
  postHead,
  priceReply,
  priceRequest,
  StoreRig,
} from '../../support/store-rig';
import { audit } from './support/audit';
import { sized } from './support/size';
import { echoingStore, inParallel, numberIn } from './support/store';

const rig = new StoreRig();
const TIMES = sized(1000);
const WIDTH = 16;

/** How many exchanges ended in each way: the request's outcome, and then its reply's. */
async function endings(trace: Trace): Promise<Record<string, number>> {
  await trace.settled(PATIENTLY);
  const replies = new Map(trace.messages.map((message) => [message.answers, message]));
  const counts: Record<string, number> = {};
  for (const request of trace.filter({ kind: 'request' })) {
    const ending = `${request.outcome}, ${replies.get(request)?.outcome ?? 'no reply'}`;
    counts[ending] = (counts[ending] ?? 0) + 1;
  }
  return counts;
}

async function expectAnswer(url: string, number: number): Promise<void> {
  expect(numberIn((await send(url, priceRequest(String(number)))).body)).toBe(number);
}

describe.each(['mock', 'interceptor'])('callers of the %s', (actor) => {
  test.each(['end', 'resetAndDestroy'] as const)('that %s in mid-body disturb no other', async (hangUp) => {
    const mock = await rig.stopping(echoingStore()).start();
    const { url, trace } = actor === 'mock' ? mock : await rig.interceptor(mock);
    const body = priceRequest('tea');

    await inParallel(TIMES, WIDTH, async (number) => {
      const socket = (await connectTo(url)).on('error', () => {}).resume();
      socket.write(postHead(url, `Content-Length: ${body.length}`) + body.slice(0, number % body.length));
      await expectAnswer(url, number);
      socket[hangUp]();
    });

    await trace.waitFor({ outcome: 'aborted' }, { count: TIMES, ...PATIENTLY });
    expect(await endings(trace)).toEqual({ 'delivered, delivered': TIMES, 'aborted, no reply': TIMES });
    const whole = audit(
      trace.messages.filter(({ outcome }) => outcome !== 'aborted'),
      TIMES,
    );
    expect(whole).toMatchObject({ lost: 0, repeated: 0, mispaired: 0, invalid: 0 });
    // The service behind an interceptor sees each hang-up as it would without one.
    await mock.trace.waitFor({ outcome: 'aborted' }, { count: TIMES, ...PATIENTLY });
    expect(await endings(mock.trace)).toEqual(await endings(trace));
  });
});

function beginReply(outgoing: http.ServerResponse, then?: () => void): void {
  outgoing.writeHead(200, { 'content-type': 'text/xml', 'content-length': 1000 }).write('<e:Env', then);
}

type Mishap = (outgoing: http.ServerResponse) => void;
const reset: Mishap = (outgoing) => void outgoing.socket?.resetAndDestroy();

/** Answers a request for a number, and treats any other so. */
async function upstream(mishap: Mishap): Promise<{ url: string; server: http.Server }> {
  const server = http.createServer((incoming, outgoing) => {
    void text(incoming).then((request) => {
      const number = numberIn(request);
      if (Number.isNaN(number)) mishap(outgoing);
      else outgoing.writeHead(200, { 'content-type': 'text/xml' }).end(priceReply(number));
    });
  });
  return { url: await rig.listen(server), server };
}

test.each<[string, Mishap, string]>([
  ['resets', reset, 'failed, no reply'],
  ['hangs up', (outgoing) => void outgoing.socket?.end(), 'failed, no reply'],
  ['speaks no HTTP', (outgoing) => void outgoing.socket?.end('220 ready\r\n\r\n'), 'failed, no reply'],
  ['hangs up in mid-reply', (out) => beginReply(out, () => out.socket?.end()), 'delivered, failed'],
])('an upstream that %s fails that call, and no other', async (_what, mishap, ending) => {
  const interceptor = await rig.interceptor(await upstream(mishap));
  const client = rig.client(interceptor, PATIENTLY);

  await inParallel(TIMES, WIDTH, async (number) => {
    expect((await failureOf(client.request('getPrice', 'tea'))).name).toMatch(/^(Connection|Protocol)Error$/);
    await expectAnswer(interceptor.url, number);
  });

  expect(await endings(interceptor.trace)).toEqual({ 'delivered, delivered': TIMES, [ending]: TIMES });
});

test.each<[string, boolean, string]>([
  ['before its reply', false, 'aborted, no reply'],
  ['in mid-reply', true, 'delivered, aborted'],
])('an upstream that stalls %s is let go when the caller gives up', async (_when, begins, ending) => {
  const stalled: Promise<unknown>[] = [];
  let onStall = (): void => {};
  const target = await upstream((outgoing) => {
    stalled.push(new Promise((resolve) => outgoing.on('close', resolve)));
    if (begins) beginReply(outgoing);
    else onStall();
  });
  const { url, trace } = await rig.interceptor(target);

  await inParallel(TIMES, 1, async (number) => {
    const call = http.request(url, { method: 'POST', agent: false }).on('error', () => {});
    await new Promise<void>((resolve) => call.on('response', (onStall = resolve)).end(priceRequest('tea')));
    await expectAnswer(url, number);
    call.destroy();
  });

  expect(await Promise.all(stalled)).toHaveLength(TIMES);
  expect(await endings(trace)).toEqual({ 'delivered, delivered': TIMES, [ending]: TIMES });
});

test.each<[string, Mishap, new () => Error]>([
  ['resets', reset, ConnectionError],
  ['hangs up in mid-reply', (out) => beginReply(out, () => out.socket?.end()), ConnectionError],
  ['stalls', () => {}, TimeoutError],
  ['stalls in mid-reply', (outgoing) => beginReply(outgoing), TimeoutError],
])('a client whose service %s says so, and goes on', async (_what, mishap, kind) => {
  const client = rig.client(await upstream(mishap), PATIENTLY);
  const impatient = kind === TimeoutError ? client.with({ timeout: 50 }) : client;
  await client.contract();

  await inParallel(TIMES, WIDTH, async (number) => {
    expect(await failureOf(impatient.request('getPrice', 'tea'))).toBeInstanceOf(kind);
    expect((await client.request('getPrice', String(number))).value).toEqual({ price: number });
  });

  const ending = kind === TimeoutError ? 'aborted, no reply' : 'failed, no reply';
  expect(await endings(client.trace)).toEqual({ 'delivered, delivered': TIMES, [ending]: TIMES });
});
