import { clock, plural, ProcessError } from '@rehearsal/support';
import { DEFAULT_READY_TIMEOUT } from '../nodes/node-settings';
import type { RunningService } from '../running-service';
import type { Brokers } from './brokers';
import type { Journal } from './journal';

const POLL = 5;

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
