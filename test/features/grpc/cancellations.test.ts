import { setImmediate as nextTurn } from 'node:timers/promises';
import { GrpcMock, Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { connect2 } from '../transport/wire';
import { before, CATALOGUE, clientOf, run, start } from './interceptor-peers';

test('a call that is cancelled with no message, before the service is reached, breaks no contract', async () => {
  await using mock = await new GrpcMock('catalogue', CATALOGUE, { fallback: 'sample' }).start();
  const interceptor = await before(mock);
  const head = {
    ':method': 'POST',
    ':path': '/shop.Catalogue/GetProduct',
    'content-type': 'application/grpc',
  };
  const session = connect2(interceptor.url);
  await new Promise((done) => session.once('remoteSettings', done));

  // grpc-js cancels in this way: it ends its side first.
  const call = session.request(head).on('error', () => undefined);
  await nextTurn();
  call.close(8);
  const request = await interceptor.trace.waitFor({ outcome: 'aborted' });
  await interceptor.trace.settled();

  expect(request.violations).toEqual([]);
  mock.verify();
});

test.each(['Watch', 'Haggle'])(
  'a cancelled %s stays aborted in a trace that the mock shares',
  async (method) => {
    const trace = new Trace();
    await using mock = await new GrpcMock('catalogue', CATALOGUE, { fallback: 'sample', trace }).start();
    const client = clientOf((await before(mock, { trace })).url);
    await run(client, 'GetProduct');

    for (let round = 0; round < 30; round++) {
      const { call, ended } = start(client, method, { id: 7 });
      for (let turn = 0; turn <= round % 6; turn++) await nextTurn();
      call.cancel();
      await ended;
    }
    await trace.settled();

    const answered = new Set(trace.messages.map(({ answers }) => answers));
    const unanswered = trace.messages.filter((one) => one.kind === 'request' && !answered.has(one));
    expect(new Set(unanswered.map(({ outcome }) => outcome))).toEqual(new Set(['aborted']));
  },
);
