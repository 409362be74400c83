import type { KafkaContext } from '../kafka-context';
import type { Follower } from '../tap/follower';
import { Appends } from './appends';
import { clearUp } from './clear-up';
import { Groups } from './groups';
import { Ledger } from './ledger';
import { Line } from './line';
import { explainDenial } from './own-topic';
import { spareTopicsInUse } from './readers';
import { Removals } from './removals';
import { Topics } from './topics';

function explain(error: unknown): never {
  const rights = 'Create, Read and Write on the topics that start with "rehearsal."';
  throw explainDenial(error, 'let runs take turns', rights);
}

/** The run's turn at the user's Kafka, and what it has made there. It does nothing for a run that takes no turns. */
export class Estate {
  readonly followers: Follower[] = [];
  readonly #ledger: Ledger;
  readonly #topics: Topics;
  readonly #appends: Appends;
  #line: Line | undefined;

  constructor(private readonly context: KafkaContext) {
    this.#ledger = new Ledger(context.cluster);
    this.#topics = new Topics(context, this.#ledger);
    this.#appends = new Appends(context.cluster, this.#ledger);
    if (!context.settings.takesTurns) return;
    this.followers = [
      this.#appends.follower,
      ...this.#topics.followers,
      ...new Removals(context, this.#ledger).followers,
      ...new Groups(context, this.#ledger).followers,
    ];
    context.log.listen({
      appended: ({ topic, partition }, offset) => this.#appends.appended(topic, partition, offset),
    });
  }

  async lineUp(url: URL, onLoss: (cause: unknown) => void): Promise<void> {
    const { cluster, settings } = this.context;
    if (!settings.takesTurns) return;
    const earlier = this.#line;
    this.#line = new Line(cluster, (cause) => {
      this.#ledger.close();
      onLoss(cause);
    });
    await this.#line.join(url, settings, earlier).catch(explain);
  }

  async turn(): Promise<void> {
    await this.#line?.turn;
  }

  async moveIn(): Promise<void> {
    const ledger = this.#ledger;
    if (await ledger.open().catch(explain)) return;
    this.#topics.forgetAll();
    await this.#appends.review();
    const { cluster, settings } = this.context;
    await spareTopicsInUse(cluster, ledger, settings.timeout / 2);
    await clearUp(cluster, ledger, true, ledger.busyAt).catch(explain);
  }

  /** What must be found out before the run first writes to a topic, if anything. */
  vet(topic: string): Promise<unknown> | undefined {
    return this.#line && this.#topics.vet(topic).then(() => this.#appends.vet([topic]));
  }

  /** Whether an earlier run put the record there. */
  isLeftOver(topic: string, partition: number, offset: number): boolean {
    return this.#appends.isLeftOver(topic, partition, offset);
  }

  async moveOut(): Promise<void> {
    await Promise.all([this.#line?.look(), this.#topics.settled()]);
    await clearUp(this.context.cluster, this.#ledger, false, this.#appends.lostAt);
  }

  async leave(): Promise<void> {
    this.#ledger.close();
    await this.#line?.leave();
  }
}
