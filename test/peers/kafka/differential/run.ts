import { until, type Outgoing } from '../clients/clients';
import { ClientError, type Library } from '../clients/driver';
import type { Clients } from '../clients/use-libraries';
import { administer } from './administer';
import { nameOf } from './logs';
import type { Action, Batch, Transaction, Writer } from './program';
import type { OpenWay } from './routes';
import { EPOCH, Session } from './session';

const NAMES = ['topic', 'group', 'offsetsOf'];

function renamed(action: Action, suffix: string): Action {
  return JSON.parse(JSON.stringify(action), (field, value) => {
    if (field === 'topics') return value.map((topic: string) => topic + suffix);
    return NAMES.includes(field) ? value + suffix : value;
  });
}

async function send(session: Session, writer: Writer, { topic, records: drafts }: Batch) {
  const { logs } = session;
  const partitions = logs.ends.get(topic)?.length;
  const records = drafts.map(({ label, size = 0, time, partition, ...rest }): Outgoing => ({
    ...rest,
    value: label && label.padEnd(size, ' 0123456789'),
    timestamp: EPOCH + time,
    // kafkajs tells where a key led only if the broker answers.
    partition:
      partition === undefined && writer.settings.acks !== 0
        ? undefined
        : (partition ?? 0) % (partitions ?? 1),
  }));
  const places = await (await session.producer(writer)).send(topic, records);
  if (partitions === undefined) await session.resize(topic, 1);
  const entries = records.map((record, at) => logs.append(writer.by, topic, places[at].partition, record));
  if (writer.settings.acks === 0) await session.untilWritten(topic);
  return { places, entries };
}

/** A refusal is a result like any other. A slip in a driver, such as a TypeError, is not. */
function refusal(error: unknown): { refused: string } {
  if (error instanceof ClientError && /^[A-Z_]+$|^KafkaJS/.test(error.code)) return { refused: error.code };
  throw error;
}

async function fence(session: Session, writer: Writer): Promise<unknown> {
  await using old = await session.producer(writer);
  session.forget(old);
  const successor = await session.producer(writer);
  // kafkajs takes the id only at its first transaction.
  await successor.begin();
  await successor.abort();
  return await old.commit().catch(refusal);
}

async function sendTooMuch(session: Session, by: Library, topic: string): Promise<unknown> {
  if (!session.logs.ends.has(topic)) return 'skipped';
  const limit = by === 'java' ? 'max.request.size' : 'message.max.bytes';
  const producer = await session.producer({
    by,
    settings: { [limit]: 2_000_000, 'enable.idempotence': false },
  });
  session.logs.refused.push({ from: by, topic });
  return producer.send(topic, [{ partition: 0, value: 'x'.repeat(1_100_000) }]).catch(refusal);
}

async function transact(session: Session, action: Transaction): Promise<unknown> {
  const { by, batches, meanwhile, offsetsOf, end } = action;
  const writer = { by, settings: { ...action.settings, 'transactional.id': by + session.suffix } };
  const producer = await session.producer(writer);
  const member = session.members.get(offsetsOf!);
  const offsets = member?.by === by ? member.consumer.positions : [];

  await producer.begin();
  if (offsets.length > 0) await producer.sendOffsets(member!.consumer);
  const sent = [];
  for (const batch of batches) sent.push(await send(session, writer, batch));
  const other = meanwhile && (await send(session, meanwhile, meanwhile));
  const ending = await (end === 'fence' ? fence(session, writer) : producer[end]());

  session.logs.endTransaction(
    sent.flatMap(({ entries }) => entries),
    end !== 'commit',
  );
  for (const { topic } of batches) await session.untilWritten(topic);
  if (end === 'commit') session.logs.commit(offsetsOf!, offsets);
  // The group's coordinator gets its marker later too.
  for (const { topic, partition, offset } of end === 'commit' ? offsets : []) {
    const admin = await session.admin('librdkafka');
    await until(
      async () => (await admin.committed(offsetsOf!, topic, partition)) === offset,
      () => `The transaction did not commit offset ${offset} of ${topic}-${partition}.`,
    );
  }
  return { places: [...sent, other].map((one) => one?.places), ending };
}

async function perform(session: Session, action: Action): Promise<unknown> {
  const { logs, members } = session;
  const member = 'group' in action ? members.get(action.group) : undefined;
  switch (action.do) {
    case 'send':
      return (await send(session, action, action)).places;
    case 'sendTooMuch':
      return sendTooMuch(session, action.by, action.topic);
    case 'transact':
      return transact(session, action);
    case 'join':
      return member || !action.topics.every((topic) => logs.ends.has(topic))
        ? 'skipped'
        : session.join(action);
    case 'leave':
      members.delete(action.group);
      return member?.consumer.close();
    case 'commit':
      if (!member?.consumer.records.length) return 'skipped';
      await member.consumer.commit();
      return logs.commit(action.group, member.consumer.positions);
    case 'seek': {
      const last = member?.consumer.positions.sort((a, b) => nameOf(a).localeCompare(nameOf(b))).at(-1);
      if (!member || !last) return 'skipped';
      const offset = action.back === 'out of range' ? undefined : Math.max(0, last.offset - action.back);
      member.positions.set(nameOf(last), offset ?? 0);
      return member.consumer.seek({ ...last, offset: offset ?? 1_000_000 });
    }
    default:
      return administer(session, action).catch(refusal);
  }
}

export function runWith(libraries: Record<Library, Clients>) {
  return async (program: readonly Action[], open: OpenWay, seen: unknown[]): Promise<void> => {
    await using way = await open();
    await using session = new Session(libraries, way);
    for (const [step, action] of program.entries()) {
      const result = await perform(session, renamed(action, session.suffix));
      const sight = JSON.stringify({ step, do: action.do, result, got: await session.gather() });
      seen.push(JSON.parse(sight.replaceAll(session.suffix, '')));
    }
    await way.check(session.logs);
  };
}
