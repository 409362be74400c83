import { once } from 'node:events';
import { clock } from '@rehearsal/support';
import { ApiVersions } from '../../../packages/actors/brokers/src/kafka/wire/apis/cluster';
import {
  IncrementalAlterConfigs,
  RESOURCES,
} from '../../../packages/actors/brokers/src/kafka/wire/apis/configs';
import { Fetch, Produce } from '../../../packages/actors/brokers/src/kafka/wire/apis/records';
import { AddPartitionsToTxn } from '../../../packages/actors/brokers/src/kafka/wire/apis/transaction-parts';
import { EndTxn, InitProducerId } from '../../../packages/actors/brokers/src/kafka/wire/apis/transactions';
import {
  ATTRIBUTES,
  readBatches,
  writeBatch,
  type BatchHead,
} from '../../../packages/actors/brokers/src/kafka/wire/batches';
import { errorName } from '../../../packages/actors/brokers/src/kafka/wire/error-codes';
import { writeRequest } from '../../../packages/actors/brokers/src/kafka/wire/frames';
import { useBareKafka, type Ask } from './embedded-rig';

const kafka = useBareKafka();
const name = 'orders';
let ask: Ask;

beforeEach(async () => {
  await kafka.createTopic(name);
  ({ ask } = await kafka.wire());
});

afterEach(() => void jest.useRealTimers().restoreAllMocks());

function batch(head: Partial<BatchHead> = {}): Buffer {
  const plain = {
    baseOffset: 0,
    leaderEpoch: -1,
    attributes: 0,
    lastOffsetDelta: 0,
    baseTimestamp: 5,
    maxTimestamp: 5,
  };
  const record = {
    timestampDelta: 0,
    offsetDelta: 0,
    key: Buffer.from('k'),
    value: Buffer.from('v'),
    headers: [],
  };
  return writeBatch({ ...plain, producerId: -1, producerEpoch: -1, baseSequence: -1, ...head }, [record]);
}

/** The offset, or the name of the error. */
async function produce(records = batch(), transactionalId?: string): Promise<number | string> {
  const { topics } = await ask(
    Produce,
    { transactionalId, acks: -1, topics: [{ name, partitions: [{ records }] }] },
    9,
  );
  const { errorCode, baseOffset } = topics[0]!.partitions[0]!;
  return errorCode === 0 ? baseOffset : errorName(errorCode);
}

async function fetch(
  fetchOffset: number,
  {
    maxBytes = 1e6,
    on = ask,
    ...more
  }: { maxBytes?: number; on?: Ask } & Partial<
    Record<'minBytes' | 'maxWaitMs' | 'isolationLevel', number>
  > = {},
) {
  const { topics } = await on(Fetch, {
    ...more,
    topics: [{ name, partitions: [{ fetchOffset, maxBytes }] }],
  });
  const result = topics[0]!.partitions[0]!;
  const batches = readBatches(result.records!);
  return { ...result, batches, offsets: batches.map(({ baseOffset }) => baseOffset) };
}

async function configure(config: Record<string, string>): Promise<void> {
  const configs = Object.entries(config).map(([key, value]) => ({ name: key, value }));
  await ask(IncrementalAlterConfigs, { resources: [{ type: RESOURCES.topic, name, configs }] });
}

describe('producing', () => {
  test.each([
    ['CORRUPT_MESSAGE', 'a wrong checksum', Buffer.concat([batch().subarray(0, -2), Buffer.from('w\0')])],
    ['INVALID_RECORD', 'two batches', Buffer.concat([batch(), batch()])],
    ['INVALID_RECORD', 'more offsets than records', batch({ lastOffsetDelta: 3 })],
    ['INVALID_RECORD', 'a marker', batch({ attributes: ATTRIBUTES.control })],
    ['INVALID_TIMESTAMP', 'a time in the far future', batch({ baseTimestamp: 2 ** 50 })],
  ])('%s is the answer to %s, and nothing is stored', async (error, _, records) => {
    expect([await produce(records), await produce()]).toEqual([error, 0]);
  });

  test('a retry gets its old offset, and a gap or an old epoch is refused', async () => {
    const { producerId } = await ask(InitProducerId, {});
    const results = [];
    for (const step of ['0/0', '0/1', '0/0', '0/3', '1/2', '1/0', '0/2']) {
      const [producerEpoch = 0, baseSequence = 0] = step.split('/').map(Number);
      results.push(await produce(batch({ producerId, producerEpoch, baseSequence })));
    }
    const gap = 'OUT_OF_ORDER_SEQUENCE_NUMBER';
    expect(results).toEqual([0, 1, 0, gap, gap, 2, 'INVALID_PRODUCER_EPOCH']);
  });

  test('a topic can stamp records with the time of their arrival', async () => {
    await configure({ 'message.timestamp.type': 'LogAppendTime' });
    jest.spyOn(clock, 'now').mockReturnValue(7000);
    await produce();
    expect((await fetch(0)).batches).toMatchObject([
      { attributes: ATTRIBUTES.logAppendTime, maxTimestamp: 7000 },
    ]);
  });
});

describe('transactions', () => {
  async function begin(transactionTimeoutMs: number) {
    const transactionalId = 'shop';
    const { producerId, producerEpoch } = await ask(InitProducerId, {
      transactionalId,
      transactionTimeoutMs,
    });
    const me = { transactionalId, producerId, producerEpoch };
    return {
      add: () => ask(AddPartitionsToTxn, { ...me, topics: [{ name, partitions: [0] }] }),
      send: (baseSequence: number) =>
        produce(batch({ ...me, baseSequence, attributes: ATTRIBUTES.transactional }), transactionalId),
      commit: async () => errorName((await ask(EndTxn, { ...me, isCommitted: true }, 4)).errorCode),
    };
  }

  test('a successor aborts the open one, and fences its producer', async () => {
    const old = await begin(60_000);
    expect(await old.send(0)).toBe('INVALID_TXN_STATE');
    await old.add();
    await old.send(0);
    expect(await fetch(0, { isolationLevel: 1 })).toMatchObject({
      offsets: [],
      lastStableOffset: 0,
      highWatermark: 1,
    });

    await begin(60_000);
    expect([await old.send(1), await old.commit()]).toEqual(['INVALID_PRODUCER_EPOCH', 'PRODUCER_FENCED']);
    expect(await fetch(0, { isolationLevel: 1 })).toMatchObject({
      offsets: [0, 1],
      abortedTransactions: [{ firstOffset: 0 }],
    });
    expect((await fetch(2, { isolationLevel: 1 })).abortedTransactions).toEqual([]);
  });

  test('one that outlasts its timeout is aborted, whatever the test has done to the timers', async () => {
    jest.useFakeTimers();
    const slow = await begin(20);
    await slow.add();
    let offsets: number[] = [];
    while (offsets.length === 0) ({ offsets } = await fetch(0, { minBytes: 1, maxWaitMs: 10 }));
    expect(await slow.commit()).toBe('PRODUCER_FENCED');
  });
});

describe('fetching', () => {
  test('it keeps to its limit but for the first batch, and to the offsets that there are', async () => {
    for (let count = 0; count < 3; count++) await produce();
    expect((await fetch(0, { maxBytes: 2 * batch().length })).offsets).toEqual([0, 1]);
    expect((await fetch(1, { maxBytes: 1 })).offsets).toEqual([1]);
    expect(await fetch(3)).toMatchObject({ errorCode: 0, offsets: [] });
    expect(errorName((await fetch(4)).errorCode)).toBe('OFFSET_OUT_OF_RANGE');
  });

  test('a long poll ends with the append that brings enough', async () => {
    await produce();
    const waiting = fetch(0, {
      on: (await kafka.wire()).ask,
      minBytes: 3 * batch().length,
      maxWaitMs: 600_000,
    });
    for (let count = 0; count < 3; count++) await kafka.roundTrip().then(() => produce());
    expect((await waiting).offsets).toEqual([0, 1, 2]);
  });

  test('an empty one ends before its time, so that its client can stop or send a heartbeat', async () => {
    expect((await fetch(0, { minBytes: 1, maxWaitMs: 600_000 })).offsets).toEqual([]);
  });

  test.each([
    ['compaction', { 'cleanup.policy': 'compact', 'segment.ms': '100' }],
    ['retention', { 'retention.ms': '100' }],
  ])('a record that %s would have removed is a problem', async (lack, config) => {
    await configure(config);
    for (let count = 0; count < 2; count++) await produce();
    await fetch(0);
    expect(kafka.takeProblems()).toEqual([]);

    jest.spyOn(clock, 'now').mockReturnValue(clock.now() + 600_000);
    expect((await fetch(0)).offsets).toEqual([0, 1]);
    expect(kafka.takeProblems()).toEqual([
      expect.stringContaining(`has no ${lack}, and delivered records of "orders"`),
    ]);
  });
});

describe('connections', () => {
  const frame = (key: number, version: number) =>
    writeRequest(ApiVersions, { key, version, correlationId: 0, clientId: null }, {});

  test.each([
    ['It does not implement DescribeAcls.', frame(29, 0)],
    ['It implements Fetch in versions 4 to 12, not 2.', frame(Fetch.key, 2)],
    ['A Kafka frame is cut short. It is a request of Produce, in version 3.', frame(Produce.key, 3)],
    ['A request has 1195725860 bytes, and the limit is 104857600.', Buffer.from('GET / HTTP/1.1\r\n')],
  ])('only that one is closed, and the problem is: %s', async (problem, bytes) => {
    const { socket } = await kafka.wire();
    socket.write(bytes);
    await once(socket, 'close');
    expect(kafka.takeProblems()).toEqual([`The embedded Kafka closed a connection. ${problem}`]);
    expect(await produce()).toBe(0);
  });

  test('a client that is newer is told in which versions to ask', async () => {
    const { socket } = await kafka.wire();
    socket.write(frame(ApiVersions.key, 99));
    const [response] = (await once(socket, 'data')) as [Buffer];
    expect(response.toString('hex', 8)).toBe('0023' + '00000001' + '001200000004');
  });

  test('no timer keeps the process alive, or outlasts the broker', async () => {
    const after = clock.after.bind(clock);
    const running = new Set<object>();
    jest.spyOn(clock, 'after').mockImplementation((delay, action, options) => {
      const timer = { ...options };
      const stop = after(delay, () => running.delete(timer) && action(), options);
      running.add(timer);
      return () => void (running.delete(timer) && stop());
    });
    const me = { transactionalId: 'shop', transactionTimeoutMs: 600_000 };
    await ask(AddPartitionsToTxn, { ...me, ...(await ask(InitProducerId, me)) });
    expect([...running]).toEqual([{ keepAlive: false }]);
    await kafka.close();
    expect([...running]).toEqual([]);
  });
});
