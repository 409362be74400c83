import { once } from 'node:events';
import http, { type ServerResponse } from 'node:http';
import http2 from 'node:http2';
import { setTimeout as sleep } from 'node:timers/promises';
import { never, Service, type RSClient } from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';
import { choreographyOf } from '../choreography/relays';
import { connect2, intercepting, listen, replyOf, serve } from '../transport/wire';

const ERROR = { body: { level: 'error' } };

function serving(name: string, handler: http.RequestListener): Service {
  const start = async ({ PORT }) => {
    const server = http.createServer(handler);
    await once(server.listen(Number(PORT), '127.0.0.1'), 'listening');
    return () => server.close().closeAllConnections();
  };
  return new Service({ name, start });
}

describe.each(['end', 'write'])('a body of JSON lines, sent by %s', (how) => {
  async function traced() {
    const { url, trace } = await intercepting(
      await serve((_, reply) =>
        reply.writeHead(200, { 'content-type': 'application/x-ndjson' })[how]('{}\n{"level":"error"}\n'),
      ),
    );
    (await fetch(url)).text().catch(() => undefined);
    await trace.settled();
    return trace;
  }

  test.each([{ stream: {} }, { kind: 'response' }] as const)(
    '%j cannot rule out a line that it has',
    async (part) => {
      const trace = await traced();

      expect(() => expect(trace).not.toHaveMessage({ ...part, ...ERROR })).toThrow('A line of these bodies');
      expect(() => never({ ...part, ...ERROR }).check(trace)).toThrow('A line of');
      expect(trace).not.toHaveMessage({ ...part, body: { level: 'fatal' } });
    },
  );
});

test.each([201, 202])(
  'an event stream with status %i has frames, and is settled while open',
  async (status) => {
    const { url, trace } = await intercepting(
      await serve((_, reply) =>
        reply.writeHead(status, { 'content-type': 'text/event-stream' }).write('data: {"level":"error"}\n\n'),
      ),
    );

    (await fetch(url, { method: 'POST' })).text().catch(() => undefined);
    await trace.settled();

    expect(trace).toHaveMessage({ stream: {}, ...ERROR }, 1);
  },
);

test.each([
  ['dies', (stream, socket) => socket.destroy(), 'the service broke its stream off'],
  ['ends its stream', (stream) => stream.end(), undefined],
])('an HTTP/2 service that %s is noted as that', async (_, end, note) => {
  const server = http2.createServer();
  const [connected, asked] = [once(server, 'connection'), once(server, 'stream')];
  const { url, trace } = await intercepting(await listen(server));
  const reply = replyOf(connect2(url).request({ ':path': '/' }));
  const [[socket], [stream]] = [await connected, await asked];
  stream.on('error', () => undefined).respond({ 'content-type': 'text/event-stream' });
  stream.write('data: 1\n\n');
  await trace.waitFor({ stream: {} });

  end(stream, socket);
  await reply;

  expect(trace.messages[1].note).toBe(note);
});

describe('in a run', () => {
  let events: ServerResponse;
  const feed = serving('feed', (_, reply) =>
    (events = reply).writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders(),
  );
  const run = useChoreography(choreographyOf(['feed'], [feed]));

  test("a pattern with a frame's sender and its request's url is refused", async () => {
    (await fetch(`${run.url('feed')}/log`)).text().catch(() => undefined);
    events.write('data: {"level":"error"}\n\n');
    await run.trace.waitFor({ stream: {} });
    await run.settled();

    expect(() => expect(run).not.toHaveMessage({ from: 'feed', url: '/log', ...ERROR })).toThrow(
      'whose data is in its frames',
    );
  });
});

describe('a long poll', () => {
  let poll: ServerResponse | undefined;
  const queue = serving('queue', ({ url }, reply) => {
    reply.setHeader('content-type', 'application/json');
    if (url === '/poll') return void (poll = reply);
    poll.end('{"level":"error"}');
    poll = undefined;
    reply.end('{}');
  });
  const worker = new Service({
    name: 'worker',
    needs: ['queue'],
    env: { QUEUE: '${queue.url}' },
    async start({ QUEUE }) {
      let isRunning = true;
      const work = async () => {
        while (isRunning)
          await fetch(`${QUEUE}/poll`).then(
            (reply) => reply.text(),
            () => sleep(20),
          );
      };
      void work();
      while (!poll) await sleep(5);
      return () => void (isRunning = false);
    },
  });
  const run = useChoreography(choreographyOf(['worker', 'queue'], [queue, worker]));

  test.each(['at the start', 'in an earlier test'])('that began %s is answered in this test', async () => {
    await run.client<RSClient>('queue').post('/push');

    const reply = await run.trace.waitFor({ from: 'queue', to: 'worker', kind: 'response', ...ERROR });

    expect(run.trace.messages).toContain(reply.answers);
    expect(reply.answers.note).toBe('it was sent before the reset');
  });
});

test("a redirect to a scaled node's own port leads back through the edge", async () => {
  const program = `require('http').createServer(({ url }, reply) => {
    if (url === '/old') reply.writeHead(307, { location: 'http://localhost:' + process.env.PORT + '/charge' });
    reply.end();
  }).listen(process.env.PORT, '127.0.0.1')`;
  const bank = new Service({ name: 'bank', command: [process.execPath, '-e', program] });
  await using run = await choreographyOf(['bank'], [bank]).enact();
  await run.scale('bank', 2);

  const headers = [];
  for (let call = 0; call < 2; call++)
    headers.push((await fetch(`${run.url('bank')}/old`, { redirect: 'manual' })).headers.get('location'));

  expect(headers).toEqual(Array(2).fill(`${run.url('bank')}/charge`));
});
