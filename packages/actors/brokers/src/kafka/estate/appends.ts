import { clock } from '@rehearsal/support';
import { isThere, NO_ID, type Cluster, type TopicFacts } from '../own/cluster';
import { EDGES, offsetAt } from '../own/reading';
import { follow, type Follower } from '../tap/follower';
import { Produce } from '../wire/apis/records';
import { readBatches } from '../wire/batches';
import { ERRORS } from '../wire/error-codes';
import { Inquiries } from './inquiries';
import type { Ledger } from './ledger';
import { firstOutside, include, within } from './ranges';

/** Notes the records that the run appends, and knows those of earlier runs. */
export class Appends {
  /** When the answer to a batch was last lost, so that its offsets are not known. */
  lostAt: number | undefined;
  readonly #surveys = new Inquiries();

  readonly follower: Follower = follow(Produce, {
    vet: ({ request }) => this.vet(request.topics.map(({ name }) => name)),
    plan: ({ request: { transactionalId, topics } }) => {
      const records = transactionalId !== null && topics[0]?.partitions[0]?.records;
      const [batch] = records ? readBatches(records) : [];
      if (batch) this.ledger.noteTransaction(transactionalId ?? '', batch);
      return { onLost: () => (this.lostAt = clock.now()) };
    },
  });

  constructor(
    private readonly cluster: Cluster,
    private readonly ledger: Ledger,
  ) {}

  appended(topic: string, partition: number, offset: number): void {
    const note = this.ledger.topics.get(topic);
    if (!note) return;
    include((note.appended[partition] ??= []), offset);
    this.ledger.saveSoon();
  }

  isLeftOver(topic: string, partition: number, offset: number): boolean {
    const note = this.ledger.topics.get(topic);
    if (note?.ends && offset >= (note.ends[partition] ?? 0)) return false;
    return firstOutside(note?.appended[partition], offset) > offset;
  }

  /** Drops the records of topics that have been deleted or made anew. */
  async review(): Promise<void> {
    const names = [...this.ledger.topics.keys()];
    for (const facts of names.length > 0 ? await this.cluster.describe(names) : []) {
      const name = facts.name ?? '';
      const isAnother = isThere(facts) && facts.id !== this.ledger.topics.get(name)?.id;
      if (facts.errorCode === ERRORS.UNKNOWN_TOPIC_OR_PARTITION || isAnother) this.ledger.topics.delete(name);
      else if (isThere(facts) && facts.id === NO_ID) await this.#trim(name, facts);
    }
  }

  /** Notes where the topics end, before the run first writes to them. */
  vet(names: readonly string[]): Promise<unknown> | undefined {
    const { cluster, ledger } = this;
    return this.#surveys.all(
      names.filter((name) => !ledger.topics.get(name)?.ends),
      async (name) => {
        const [facts] = await cluster.retrying(() => cluster.describe([name]));
        if (!facts || !isThere(facts)) return;
        const ends = await this.#trim(name, facts);
        const note = ledger.topics.get(name) ?? { id: facts.id, appended: [] };
        note.ends ??= ends;
        ledger.topics.set(name, note);
        await ledger.save();
      },
    );
  }

  /** Drops the records that the broker no longer has. Resolves to where the partitions end. */
  async #trim(topic: string, { partitions }: TopicFacts): Promise<number[]> {
    const { cluster } = this;
    const appended = this.ledger.topics.get(topic)?.appended ?? [];
    return Promise.all(
      partitions.map(async (_, partition) => {
        const end = await offsetAt(cluster, { topic, partition }, EDGES.end);
        const ranges = appended[partition];
        if (ranges?.length)
          appended[partition] = within(
            ranges,
            await offsetAt(cluster, { topic, partition }, EDGES.start),
            end,
          );
        return end;
      }),
    );
  }
}
