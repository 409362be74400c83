import { once } from 'node:events';
import { connect } from 'node:net';
import type { RSClient, Run } from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';
import { choreographyOf } from './relays';
import { board, echoOf, openSocket, subscribe, ticker } from './ticker';

async function publish(run: Run, ...prices: number[]): Promise<void> {
  for (const price of prices) await run.client<RSClient>('ticker').post(`/prices/${price}`);
  await run.settled();
}

describe.each([
  ['no broker', {}],
  ['a broker', { events: {} }],
])('in a run with %s', (_title, brokers) => {
  const heard: string[] = [];
  const run = useChoreography(choreographyOf(['board', 'ticker'], [board('', heard), ticker], { brokers }));
  beforeEach(() => void (heard.length = 0));

  test("a stream from before the reset is open and not in flight, and its frames are its edge's", async () => {
    await publish(run, 5);

    expect(run.trace.inFlight).toEqual([]);
    expect(run.edge('board', 'ticker').trace).toHaveMessage(
      { from: 'ticker', stream: {}, body: { price: 5 } },
      1,
    );
    expect(run.edge('test', 'ticker').trace).not.toHaveMessage({ stream: {} });
  });

  test('a fault on an edge strikes the frames that come back on it, and no others', async () => {
    const own = await subscribe(new URL('/prices', run.url('ticker')));
    run
      .edge('board', 'ticker')
      .on({ stream: {}, body: { price: 1 } })
      .drop();

    await publish(run, 1, 2);

    expect(heard.join('').match(/\d/g)).toEqual(['2']);
    expect(own.read().match(/\d/g)).toEqual(['1', '2']);
    own.destroy();
  });
});

test('with no broker, a fault for events is one for frames', async () => {
  const heard: string[] = [];
  await using run = await choreographyOf(['board', 'ticker'], [board('', heard), ticker]).enact();
  run.edge('board', 'ticker').on({ kind: 'event' }, { nth: 1 }).drop();

  await publish(run, 1, 2);

  expect(heard.join('').match(/\d/g)).toEqual(['2']);
  run.verify();
});

test('a scaled role still carries WebSockets and event streams', async () => {
  await using run = await choreographyOf(['ticker'], [ticker]).enact();
  await run.scale('ticker', 2);

  const sockets = [await openSocket(run.url('ticker')), await openSocket(run.url('ticker'))];
  const echoes = await Promise.all(sockets.map((socket) => echoOf(socket, 'hello')));
  const events = await subscribe(new URL('/prices', run.url('ticker')));
  await publish(run, 7, 7);

  expect(echoes.join()).toMatch(/^hello from (\d+),hello from (?!\1)\d+$/);
  expect(events.statusCode).toBe(200);
  expect(run.trace).toHaveMessage({ from: 'ticker', stream: {}, body: echoes[0] });
});

test.each([
  ['AMQP 1.0', Buffer.from('AMQP\x00\x01\x00\x00')],
  ['PostgreSQL', Buffer.from('0000000804d2162f', 'hex')],
])('%s on an edge fails verify by its name, until the reset', async (name, opening) => {
  await using run = await choreographyOf(['ticker'], [ticker]).enact();
  const socket = connect(Number(new URL(run.url('ticker')).port), '127.0.0.1').on('error', () => undefined);

  await once(socket.end(opening).resume(), 'close');

  expect(() => run.verify()).toThrow(name);
  await run.reset();
  run.verify();
});
