import { gzipSync } from 'node:zlib';
import { buf as crc32c } from 'crc-32/crc32c';
import type { Api } from '../../../../packages/actors/brokers/src/kafka/wire/api';
import {
  ApiVersions,
  FindCoordinator,
  Metadata,
} from '../../../../packages/actors/brokers/src/kafka/wire/apis/cluster';
import {
  Heartbeat,
  JoinGroup,
  LeaveGroup,
  SyncGroup,
} from '../../../../packages/actors/brokers/src/kafka/wire/apis/groups';
import { OffsetCommit, OffsetFetch } from '../../../../packages/actors/brokers/src/kafka/wire/apis/offsets';
import { Fetch, Produce } from '../../../../packages/actors/brokers/src/kafka/wire/apis/records';
import { EndTxn, InitProducerId } from '../../../../packages/actors/brokers/src/kafka/wire/apis/transactions';
import { writeBatch } from '../../../../packages/actors/brokers/src/kafka/wire/batches';
import type { Draft } from '../../../../packages/actors/brokers/src/kafka/wire/fields';
import {
  readHead,
  writeRequest,
  writeResponse,
} from '../../../../packages/actors/brokers/src/kafka/wire/frames';
import { mutateBytes } from '../mutations/mutate-bytes';
import type { SeededRandom } from '../mutations/mutation';

const hex = (text: string): Buffer => Buffer.from(text.replaceAll(' ', ''), 'hex');
const HEAD = {
  baseOffset: 0,
  leaderEpoch: 0,
  attributes: 0,
  lastOffsetDelta: 1,
  baseTimestamp: 1,
  maxTimestamp: 1,
};
const RECORD = {
  ...{
    timestampDelta: 0,
    offsetDelta: 0,
    key: Buffer.from('k'),
    value: Buffer.from('{"id":1,"items":[1,1,1,1,1,1,1,1]}'),
  },
  headers: [['kafka_replyTopic', Buffer.from('replies')] as const],
};
const PLAIN = writeBatch({ ...HEAD, producerId: -1, producerEpoch: -1, baseSequence: -1 }, [
  RECORD,
  { ...RECORD, offsetDelta: 1 },
]);
const [BATCH_HEAD, RECORDS] = [PLAIN.subarray(0, 61), PLAIN.subarray(61)];

/** The records in each compression, by its number. Java's libraries wrote the last three. */
const COMPRESSED = [
  RECORDS,
  gzipSync(RECORDS),
  hex(
    '82534e41505059000000000100000001000000448801688401000000026b447b226964223a312c226974656d73223a5b312c320200505d7d02206b61666b615f7265706c79546f7069630e010b0869657301440002fa4400',
  ),
  hex(
    '04224d1860408249000000f90c8401000000026b447b226964223a312c226974656d73223a5b312c0200f0065d7d02206b61666b615f7265706c79546f7069630e0b003069657344001f0244002750706c69657300000000',
  ),
  hex(
    '28b52ffd00583d0200c4038401000000026b447b226964223a312c226974656d73223a5b312c5d7d02206b61666b615f7265706c79546f7069630e7265706c69657384010000020200e111a477871b03',
  ),
];

/** One that is spoilt within still has the right length and checksum, so that it is opened. */
export function batch(random: SeededRandom, isSpoilt: boolean): Buffer {
  const codec = random.integer(0, COMPRESSED.length - 1);
  const records = COMPRESSED[codec] as Buffer;
  const bytes = Buffer.concat([BATCH_HEAD, isSpoilt ? mutateBytes(records, random) : records]);
  bytes.writeInt32BE(bytes.length - 12, 8);
  bytes.writeInt16BE(codec, 21);
  bytes.writeInt32BE(crc32c(bytes.subarray(21)), 17);
  return bytes;
}

/** A frame without its size, so that it can be spoilt and still arrive. */
export interface Frame {
  readonly payload: Buffer;
}

export function frameBytes({ payload }: Frame): Buffer {
  const size = Buffer.alloc(4);
  size.writeInt32BE(payload.length);
  return Buffer.concat([size, payload]);
}

const TOPIC = 'orders';
const MEMBER = { groupId: 'bank', memberId: 'm', generation: 1 };
const PRODUCER = { transactionalId: 'shop', producerId: 1, producerEpoch: 0 };
const SUBSCRIPTION = Buffer.concat([hex('0000 00000001 0006'), Buffer.from(TOPIC), hex('ffffffff')]);
const ASSIGNMENT = Buffer.concat([SUBSCRIPTION.subarray(0, -4), hex('00000001 00000000 ffffffff')]);

function topics<Partition>(partition: Partition): { name: string; partitions: Partition[] }[] {
  return [{ name: TOPIC, partitions: [partition] }];
}

/** A lone broker is reached by the URL, so this is never dialled. */
const NODE = { nodeId: 1, host: '127.0.0.1', port: 1 };
const CLUSTER = { brokers: [NODE], topics: topics({ leaderId: 1 }) };

/** A service produces a batch, joins a group, fetches the batch and commits, each in some version. */
export function conversation(
  random: SeededRandom,
  records: Buffer,
): { requests: Frame[]; responses: Frame[] } {
  const frames = { requests: [] as Frame[], responses: [] as Frame[] };
  function add<Request, Response>(
    api: Api<Request, Response>,
    request: Draft<Request>,
    response: Draft<Response>,
  ): void {
    const head = {
      key: api.key,
      version: random.integer(...api.versions),
      correlationId: frames.requests.length,
      clientId: 'shop',
    };
    frames.requests.push({ payload: writeRequest(api, head, request).subarray(4) });
    frames.responses.push({ payload: writeResponse(api, head, response).subarray(4) });
  }
  const committed = { ...MEMBER, topics: topics({ offset: 2 }) };
  add(ApiVersions, {}, { apis: [{ key: 0, newest: 13 }] });
  add(Metadata, { topics: [{ name: TOPIC }] }, CLUSTER);
  add(FindCoordinator, { key: 'bank', keys: ['bank'] }, { ...NODE, coordinators: [NODE] });
  add(InitProducerId, PRODUCER, PRODUCER);
  add(Produce, { acks: 1, topics: topics({ records }) }, { topics: topics({ baseOffset: 0 }) });
  add(EndTxn, { ...PRODUCER, isCommitted: true }, {});
  add(
    JoinGroup,
    { ...MEMBER, protocolType: 'consumer', protocols: [{ name: 'range', metadata: SUBSCRIPTION }] },
    MEMBER,
  );
  add(SyncGroup, MEMBER, { assignment: ASSIGNMENT });
  add(
    OffsetFetch,
    { ...MEMBER, topics: topics(0), groups: [{ ...MEMBER, topics: topics(0) }] },
    { topics: topics({}) },
  );
  add(Fetch, { topics: topics({ maxBytes: 1000 }) }, { topics: topics({ records, highWatermark: 2 }) });
  add(Heartbeat, MEMBER, {});
  add(OffsetCommit, committed, { topics: topics({}) });
  add(LeaveGroup, { ...MEMBER, members: [MEMBER] }, {});
  return frames;
}

/** What the least of a broker says to Rehearsal's own client. */
export function answerTo(request: Buffer): Buffer {
  const head = readHead(request);
  if (head.key === Metadata.key) return writeResponse(Metadata, head, CLUSTER);
  return writeResponse(ApiVersions, head, { apis: [{ key: Metadata.key, newest: 13 }] });
}
