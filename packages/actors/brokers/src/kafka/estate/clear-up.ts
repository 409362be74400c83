import { NO_ID, type Cluster } from '../own/cluster';
import { check, isPassing, isRefusal, Refusal, unlessGone } from '../own/failures';
import { batchesAt, EDGES, offsetAt } from '../own/reading';
import { Metadata } from '../wire/apis/cluster';
import { DeleteTopics } from '../wire/apis/topics';
import { EndTxn } from '../wire/apis/transactions';
import { ATTRIBUTES } from '../wire/batches';
import { ERRORS } from '../wire/error-codes';
import { GROUP_RIGHTS } from './groups';
import type { GroupNote, Ledger, Producer, TopicNote } from './ledger';
import { explainDenial } from './own-topic';
import { include } from './ranges';
import { restoreGroup } from './restore-group';

/** The timestamps, about the time at which a run was last busy, of the records that it had no time to note. */
const UNNOTED = { before: 5000, after: 500 };
const PATIENCE = 30_000;

/** It would hold up every reader of committed records until it timed out. One that has ended, or has a new producer, stays as it is. */
async function abort(cluster: Cluster, transactionalId: string, producer: Producer): Promise<void> {
  await cluster
    .retrying(async () => {
      const coordinator = await cluster.coordinatorOf(transactionalId, 'transaction');
      check(
        (await cluster.ask(EndTxn, { transactionalId, ...producer }, coordinator)).errorCode,
        'a transaction',
      );
    })
    .catch(() => undefined);
}

/** Notes the run's last records. Resolves to whether somebody else has written after them. */
async function readTail(
  cluster: Cluster,
  topic: string,
  note: TopicNote,
  busyAt = -Infinity,
): Promise<boolean> {
  let hasStranger = false;
  const [facts] = await cluster.describe([topic]);
  for (const { partition } of facts?.partitions ?? []) {
    const ranges = (note.appended[partition] ??= []);
    const start = await offsetAt(cluster, { topic, partition }, EDGES.start);
    const from = Math.max(start, ranges.at(-1) ?? 0, note.ends?.[partition] ?? 0);
    for await (const batch of batchesAt(cluster, { topic, partition }, from)) {
      const isOurs =
        batch.maxTimestamp > busyAt - UNNOTED.before && batch.maxTimestamp < busyAt + UNNOTED.after;
      if (!isOurs && !(batch.attributes & ATTRIBUTES.control)) {
        hasStranger = true;
        break;
      }
      for (let delta = 0; delta <= batch.lastOffsetDelta; delta++) include(ranges, batch.baseOffset + delta);
    }
  }
  return hasStranger;
}

/** Resolves when no broker lists them, so that the next run can make them again. */
async function deleteTopics(cluster: Cluster, ledger: Ledger): Promise<void> {
  const topics = [...ledger.topics]
    .filter(([, { isMade }]) => isMade)
    .map(([name, { id }]) => ({ name, id }));
  const names = topics.map(({ name }) => name);
  if (names.length === 0) return;
  const isKept = await cluster.retrying(async () => {
    const request = {
      names,
      topics: topics.map(({ name, id }) => (id === NO_ID ? { name } : { id })),
      timeoutMs: PATIENCE,
    };
    const answers = (await cluster.askController(DeleteTopics, request)).topics;
    if (answers.some(({ errorCode }) => errorCode === ERRORS.TOPIC_DELETION_DISABLED)) return true;
    for (const { errorCode, name } of answers)
      check(unlessGone(errorCode), `the topic "${name ?? names.join('", "')}"`);
    return false;
  });
  if (isKept) return;
  await cluster.retrying(async () => {
    await cluster.describe([]);
    const request = { topics: names.map((name) => ({ name })), allowAutoTopicCreation: false };
    for (const { nodeId } of cluster.nodes) {
      const listed = (await cluster.ask(Metadata, request, nodeId)).topics.find(
        ({ name, id, partitions }) => partitions.length > 0 && id === ledger.topics.get(name ?? '')?.id,
      );
      if (listed) throw new Refusal(ERRORS.REQUEST_TIMED_OUT, `the deletion of "${listed.name}"`);
    }
  });
  for (const name of names) ledger.topics.delete(name);
}

/**
 * Undoes what the ledger's latest run did. What the broker could not do just now stays in the ledger, for the next run.
 * What it will never do is reported once.
 * @param busyAt When the run may have appended records that it did not note.
 */
export async function clearUp(
  cluster: Cluster,
  ledger: Ledger,
  wasKilled: boolean,
  busyAt: number | undefined,
): Promise<void> {
  await Promise.all([...ledger.transactions].map(([id, producer]) => abort(cluster, id, producer)));
  ledger.transactions.clear();
  const failures: unknown[] = [];
  const attempt = (work: Promise<unknown>, purpose: string, rights: string): Promise<unknown> =>
    work.catch((error: unknown) => failures.push(explainDenial(error, purpose, rights)));
  for (const [name, note] of ledger.topics) {
    if (!note.ends || (busyAt === undefined && !(wasKilled && note.isMade))) continue;
    const isUsed = await readTail(cluster, name, note, busyAt).catch(() => true);
    if (isUsed && wasKilled) note.isMade = false;
  }
  const isFull = (error: unknown): boolean => isRefusal(error, ERRORS.NON_EMPTY_GROUP);
  const mayPass = (error: unknown): boolean => isPassing(error) || isFull(error);
  const restore = async (groupId: string, note: GroupNote): Promise<void> => {
    try {
      await cluster.retrying(() => restoreGroup(cluster, ledger, groupId, note), mayPass);
      ledger.groups.delete(groupId);
    } catch (error) {
      if (!mayPass(error)) ledger.groups.delete(groupId);
      // A group is not empty before the delay of its first rebalance has run out, though all have left.
      if (!isFull(error)) throw error;
    }
  };
  await Promise.all([
    attempt(deleteTopics(cluster, ledger), 'delete the topics that a run had made', 'Delete on them'),
    ...[...ledger.groups].map((entry) =>
      attempt(restore(...entry), 'put a group back as it was', GROUP_RIGHTS),
    ),
  ]);
  if (!failures.some(isPassing)) ledger.closeRun();
  await ledger.save();
  if (failures.length > 0) throw failures[0];
}
