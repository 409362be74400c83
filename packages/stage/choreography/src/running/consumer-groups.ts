import type { Broker } from '@rehearsal/brokers';
import type { Trace } from '@rehearsal/core';
import { clock, plural, ProcessError } from '@rehearsal/support';
import { DEFAULT_READY_TIMEOUT } from '../nodes/node-settings';
import type { RunningService } from '../running-service';
import type { Brokers } from './brokers';
import type { Journal } from './journal';

const POLL = 5;
/** How long a first fetch is given to bring a backlog, a service that has one to publish again, and between looks. */
const BACKLOG = { arrival: 250, silence: 1000, poll: 25 };

function patienceWith({ plan }: RunningService): number {
  return plan.player.service.options.readyTimeout ?? DEFAULT_READY_TIMEOUT;
}

/** What the brokers know of the services' consumer groups. */
export class ConsumerGroups {
  constructor(
    private readonly brokers: Brokers,
    private readonly journal: Journal,
  ) {}

  /** A client joins its group in the background, and may then start at the end of a topic, past the test's first event. */
  async untilJoined(service: RunningService): Promise<void> {
    const { name } = service;
    const readyTimeout = patienceWith(service);
    const deadline = clock.now() + readyTimeout;
    while (service.isRunning) {
      const lacking = this.brokers.all.map(({ board }) => board.adapter.joining?.(name)).find(Boolean);
      if (lacking === undefined) return;
      if (clock.now() >= deadline)
        throw new ProcessError(`The service "${name}" was not ready within ${readyTimeout} ms: ${lacking}.`);
      await clock.sleep(POLL);
    }
  }

  /**
   * Services begin with the records that wait at the user's Kafka. What they make of those must not be taken for a
   * test's doing. Resolves to whether there were any.
   */
  async untilCaughtUp(services: readonly RunningService[], trace: Trace): Promise<boolean> {
    const reads = ({ board, lines }: Broker): boolean =>
      lines.length > 0 && board.adapter.hasPartitions === true && [...board.adapter.inboxes()].length > 0;
    if (!this.brokers.all.some(reads)) return false;
    const patience = Math.max(0, ...services.map(patienceWith));
    const start = clock.now();
    for (await clock.sleep(BACKLOG.arrival); ; await clock.sleep(BACKLOG.poll)) {
      await clock.nextTurn();
      const records = trace.messages.filter(({ offset }) => offset !== undefined);
      const backlog = records.filter(({ fromService }) => fromService === undefined);
      const open = backlog.filter(({ outcome }) => outcome !== 'acknowledged');
      const readers = new Set(open.flatMap(({ deliveries }) => deliveries.map(({ toService }) => toService)));
      const latest = records.findLast(
        ({ fromService }) => fromService === undefined || readers.has(fromService),
      );
      const isSilent = clock.now() - (latest?.time ?? 0) > BACKLOG.silence;
      const isPending = open.some(({ outcome }) => outcome === 'pending');
      const mayBeComing = trace.feed.isHeldUp && clock.now() < start + BACKLOG.silence;
      if (trace.feed.interruption) return false;
      if (open.length === 0 ? !mayBeComing : isSilent && !isPending) return backlog.length > 0;
      if (open.length === 0 || clock.now() < start + patience) continue;
      throw new ProcessError(
        `After ${patience} ms, ${[...readers].join(' and ')} had yet to finish with the records that others have put in "${open[0]?.url}", ` +
          `and a test would see what comes of them. Move the group's offsets past them, raise "readyTimeout", or set isolate: false.`,
      );
    }
  }

  /** A node that is stopped may not leave its groups, and Kafka would keep its partitions until its session has run out. */
  async untilRegrouped(service: RunningService): Promise<void> {
    const deadline = clock.now() + patienceWith(service);
    const isVacant = (): boolean =>
      this.brokers.all.filter(({ board }) => board.adapter.regroup?.(service.name)).length > 0;
    // The end of a process may be heard of before that of its connections.
    do await clock.sleep(POLL);
    while (isVacant() && clock.now() < deadline);
  }

  /** It is no error, since the nodes may still share calls, or stand by. */
  warnOfIdleNodes({ name }: RunningService): void {
    const idle = this.brokers.all.flatMap(({ board }) => board.adapter.idleMembers?.(name) ?? []);
    for (const { group, topics, partitions, members } of idle) {
      const text =
        `has ${members} consumers in the group "${group}", but ${plural(partitions, 'partition')} in ${topics.join(', ')}, ` +
        'so some get no events. Create the topics with more partitions.';
      this.journal.noteEvent(name, text);
      process.emitWarning(`The service "${name}" ${text}`);
    }
  }
}
