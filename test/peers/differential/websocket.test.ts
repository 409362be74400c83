import { once } from 'node:events';
import { Interceptor } from 'choreo-rehearsal';
import fc from 'fast-check';
import { WebSocket } from 'ws';
import { nginx, node } from './peers';

const message = fc.record({
  data: fc.oneof(fc.string({ unit: 'grapheme' }), fc.json(), fc.uint8Array()),
  times: fc.constantFrom(1, 1, 1, 20, 3000),
  isInTwo: fc.boolean(),
  pings: fc.boolean(),
});

const sessions = fc.record({
  compresses: fc.boolean(),
  protocols: fc.subarray(['chat', 'v2.chat']),
  messages: fc.array(message, { maxLength: 6 }),
  closeCode: fc.constantFrom(1000, 1011, 4000),
});

async function observe(origin, { compresses, protocols, messages, closeCode }) {
  const socket = new WebSocket(`${origin.replace('http', 'ws')}/chat`, protocols, {
    perMessageDeflate: compresses && { threshold: 16 },
  });
  const [echoes, pongs] = [[], []];
  socket.on('message', (data, isBinary) => echoes.push([isBinary, data.toString('base64')]));
  socket.on('pong', (data) => pongs.push(String(data)));
  await once(socket, 'open');
  for (const [index, { data, times, isInTwo, pings }] of messages.entries()) {
    const bytes = Buffer.concat(Array(times).fill(Buffer.from(data)));
    const [binary, half] = [typeof data !== 'string', isInTwo ? bytes.length >> 1 : 0];
    if (isInTwo) socket.send(bytes.subarray(0, half), { binary, fin: false });
    if (pings) socket.ping(String(index));
    socket.send(bytes.subarray(half), { binary });
  }
  socket.send(`close ${closeCode}`);
  const [code, reason] = await once(socket, 'close');
  return {
    protocol: socket.protocol,
    extensions: socket.extensions,
    echoes,
    pongs,
    code,
    reason: String(reason),
  };
}

describe.each([
  ['ws', node],
  ['ws behind nginx', nginx],
])('%s', (_name, start) => {
  test.each([false, true])(
    'an interceptor makes no difference, and records each message; delayed: %s',
    async (isDelayed) => {
      const server = await start();
      await using interceptor = await new Interceptor().intercept().to(server.url);
      const property = fc.asyncProperty(sessions, async (session) => {
        interceptor.reset();
        if (isDelayed) interceptor.on({ stream: {} }).delay(1);

        expect(await observe(interceptor.url, session)).toEqual(await observe(server.url, session));
        await interceptor.trace.settled({ quietFor: 0 });
        const frames = interceptor.trace.messages.filter(({ stream }) => stream);
        expect(frames).toHaveLength(session.messages.length * 2 + 1);
      });

      const seed = Number(process.env.DIFFERENTIAL_SEED ?? 1);
      await fc
        .assert(property, { seed, numRuns: 40, includeErrorInReport: true })
        .finally(() => server.stop());
    },
  );
});
