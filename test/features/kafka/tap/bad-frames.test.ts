import { gzipSync } from 'node:zlib';
import { buf as crc32c } from 'crc-32/crc32c';
import { writeBatch } from '../../../../packages/actors/brokers/src/kafka/wire/batches';
import { decompress } from '../../../../packages/actors/brokers/src/kafka/wire/compression';
import { bareRequest, Metadata, Produce, sized, useScripts, WHO_ARE_YOU } from './scripted-cluster';

const { broker: startBroker, call, tapped } = useScripts();
const hex = (text: string): Buffer => Buffer.from(text.replaceAll(' ', ''), 'hex');

test.each([
  ['A request of 150994948 bytes is past the limit of 134217728', hex('09000000')],
  ['A Kafka frame is cut short', sized()],
  [
    'A Kafka frame is too short for its list of 2147483647. It is a request of Metadata, in version 1.',
    bareRequest(Metadata.key, 1, hex('7fffffff')),
  ],
  [
    'A Kafka frame or batch has more than 4194304',
    bareRequest(Metadata.key, 1, Buffer.concat([hex('00500000'), Buffer.alloc(6e6)])),
  ],
  ["It spoke HTTP, and not Kafka's protocol", Buffer.from('GET /health HTTP/1.1\r\n\r\n')],
  ['It spoke AMQP 0-9-1', Buffer.from('AMQP\0\0\x09\x01')],
])('%s: only that connection is closed', async (complaint, bytes) => {
  const { broker, url, shop } = await tapped();

  await expect(call(url).send(bytes)).rejects.toThrow('closed');

  expect(await shop.whoAnswers()).toBe(1);
  expect(() => broker.verify()).toThrow(`The connection of shop to the broker was closed. ${complaint}`);
});

test.each([
  ["The broker's response of 2147483651 bytes is past the limit", hex('7fffffff')],
  ['The broker answered a request that was not made', sized(hex('00000063'))],
  ['A Kafka frame is cut short. It is a response to Metadata, in version 13.', sized(hex('00000001 00'))],
])('%s: the service does not get it', async (complaint, bytes) => {
  const { kafka, broker, shop } = await tapped();
  kafka.script = (_frame, socket) => socket.write(bytes) || true;

  await expect(shop.ask(Metadata)).rejects.toThrow('closed');

  expect(() => broker.verify()).toThrow(complaint);
});

test('a response of 60 MB passes, however small one record must be', async () => {
  const { kafka, shop } = await tapped(1, { limits: { maxBodyBytes: 100 } });
  kafka.script = (frame, socket) => socket.write(sized(frame.subarray(8, 12), Buffer.alloc(6e7))) || true;

  expect((await shop.send(bareRequest(WHO_ARE_YOU, 0))).length).toBe(6e7 + 8);
});

describe('a small batch that would grow without end', () => {
  const BOMBS = {
    gzip: [1, Buffer.concat(Array<Buffer>(3000).fill(gzipSync(Buffer.alloc(2 ** 20))))],
    snappy: [2, Buffer.concat([hex('ffffffff0f 0000'), Buffer.alloc(3e5, hex('fe0100'))])],
    lz4: [
      3,
      Buffer.concat([
        hex('04224d18 604082 05001000 1f000100'),
        Buffer.alloc(2 ** 20, 255),
        hex('00 00000000'),
      ]),
    ],
    zstd: [4, Buffer.concat([hex('28b52ffd 0038'), Buffer.alloc(4e5, hex('02001000')), hex('03001000')])],
  } as const;

  test.each(Object.entries(BOMBS))('of %s stops at the limit', (_name, [codec, bytes]) => {
    expect(() => decompress(codec, bytes, 2 ** 20)).toThrow(
      'when it is decompressed, is past the limit of 1048576',
    );
  });

  test('closes the connection of its producer', async () => {
    const broker = await startBroker(undefined);
    await broker.publish('orders', 'first');
    const head = {
      baseOffset: 0,
      leaderEpoch: 0,
      attributes: 1,
      lastOffsetDelta: 0,
      baseTimestamp: 0,
      maxTimestamp: 0,
    };
    const empty = writeBatch({ ...head, producerId: -1, producerEpoch: -1, baseSequence: -1 }, []);
    const records = Buffer.concat([empty, BOMBS.lz4[1]]);
    records.writeInt32BE(records.length - 12, 8);
    records.writeInt16BE(3, 21);
    records.writeInt32BE(1, 57);
    records.writeInt32BE(crc32c(records.subarray(21)), 17);

    const producing = call(await broker.urlFor('shop')).ask(Produce, {
      acks: 1,
      topics: [{ name: 'orders', partitions: [{ records }] }],
    });

    await expect(producing).rejects.toThrow('closed');
    expect(() => broker.verify()).toThrow('when it is decompressed, is past the limit of 134217728');
  });
});

test.each([
  ['snappy', 2, 'a length that leads backwards', '05 fc faffffff 00'],
  ['snappy', 2, 'fewer bytes than it states', '05 00 61'],
  ['lz4', 3, 'a repeat of what is not there', '04224d18 604082 03000000 000900 00000000'],
  ['lz4', 3, 'no end', '04224d18 604082 02000000 1061'],
  ['zstd', 4, 'no last block', '28b52ffd 0038 080000 61'],
  ['gzip', 1, 'no end', '1f8b0800'],
])('%s (%d) with %s is refused by name', (name, codec, _fault, bytes) => {
  expect(() => decompress(codec, hex(bytes), 1000)).toThrow(`A batch of records is not valid ${name}.`);
});
