import { once } from 'node:events';
import { promisify } from 'node:util';
import { createParser } from 'eventsource-parser';
import fc from 'fast-check';
import { PerMessageDeflate, Receiver, Sender } from 'ws';
import { EventStreamFraming } from './event-stream/event-stream-framing';
import { WebSocketFraming } from './web-socket/web-socket-framing';

const SETTINGS = { seed: 1, numRuns: 300 };
const cuts = fc.array(fc.integer({ min: 1, max: 40 }), { maxLength: 30 });

async function split(framing, bytes, sizes) {
  const pieces = [];
  for (let start = 0, index = 0; start < bytes.length; index++) {
    const chunk = bytes.subarray(start, (start += sizes[index] ?? bytes.length));
    for await (const piece of framing.split(chunk)) pieces.push(piece);
  }
  const passed = Buffer.concat([...pieces.map((piece) => piece.bytes), framing.finish()]);
  expect(passed.equals(bytes)).toBe(true);
  return { pieces, frames: pieces.flatMap(({ frame }) => frame ?? []) };
}

test('events are found as a parser of the whole text finds them, wherever the chunks end', async () => {
  const token = fc.constantFrom(
    'data:',
    'data',
    'event:e',
    'id: 1',
    ':',
    ' ',
    'é🍎',
    '\n',
    '\n',
    '\r',
    '\r\n',
  );
  const property = fc.asyncProperty(
    fc.boolean(),
    fc.array(token, { size: 'medium' }),
    cuts,
    async (hasMark, tokens, sizes) => {
      const text = `${tokens.join('')}unfinished`;
      const expected = [];
      createParser({ onEvent: (event) => expected.push(event) }).feed(text);
      const { frames } = await split(
        new EventStreamFraming(1000),
        Buffer.from(hasMark ? `\ufeff${text}` : text),
        sizes,
      );
      expect(frames.map(({ payload, headers }) => ({ data: String(payload), ...headers }))).toEqual(expected);
    },
  );
  await fc.assert(property, SETTINGS);
});

test('any bytes pass as they came', async () => {
  const deflate = { 'sec-websocket-extensions': 'permessage-deflate' };
  const bytes = fc.array(
    fc.oneof(fc.constantFrom(0, 1, 2, 10, 13, 0x41, 0x81, 0x89, 0xc1, 126), fc.nat(255)),
    { size: 'medium' },
  );
  const property = fc.asyncProperty(bytes, cuts, async (values, sizes) => {
    await split(new WebSocketFraming(deflate, true, 4), Buffer.from(values), sizes);
    await split(new EventStreamFraming(4), Buffer.from(values), sizes);
  });
  await fc.assert(property, SETTINGS);
});

test('the messages that ws writes are found, and ws reads their standalone form with no extension', async () => {
  const part = fc
    .tuple(fc.uint8Array(), fc.constantFrom(1, 1, 30, 9000))
    .map(([bytes, times]) => Buffer.concat(Array(times).fill(bytes)));
  const message = fc.record({
    parts: fc.array(part, { minLength: 1, maxLength: 3 }),
    compress: fc.boolean(),
  });
  const property = fc.asyncProperty(
    fc.array(message, { maxLength: 4 }),
    fc.boolean(),
    cuts,
    async (messages, mask, sizes) => {
      const deflate = new PerMessageDeflate({ threshold: 0, isServer: true });
      deflate.accept([{}]);
      const written = [];
      const socket = {
        cork() {},
        uncork() {},
        write: (bytes, done) => (written.push(Buffer.from(bytes)), done?.()),
      };
      const sender = new Sender(socket, { 'permessage-deflate': deflate });
      const send = promisify(sender.send.bind(sender));
      for (const { parts, compress } of messages) {
        for (const [index, bytes] of parts.entries()) {
          await send(Buffer.from(bytes), { binary: true, mask, compress, fin: index === parts.length - 1 });
          sender.ping('between', mask);
        }
      }
      deflate.cleanup();
      const expected = messages.map(({ parts }) => Buffer.concat(parts).toString('hex'));
      const framing = new WebSocketFraming(
        { 'sec-websocket-extensions': 'permessage-deflate' },
        mask,
        2 ** 20,
      );
      const { pieces, frames } = await split(framing, Buffer.concat(written), sizes);
      expect(frames.map(({ payload }) => payload.toString('hex'))).toEqual(expected);

      const read = [];
      const receiver = new Receiver({ isServer: mask }).on('message', (data) =>
        read.push(data.toString('hex')),
      );
      receiver.end(Buffer.concat(pieces.map(({ bytes, standalone }) => standalone?.write() ?? bytes)));
      await once(receiver, 'finish');
      expect(read).toEqual(expected);
    },
  );
  await fc.assert(property, { ...SETTINGS, numRuns: 100 });
});
