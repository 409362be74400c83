import { clock, plural, ProcessError } from '@rehearsal/support';
import { DEFAULT_READY_TIMEOUT } from '../nodes/node-settings';
import type { RunningService } from '../running-service';
import type { Brokers } from './brokers';
import type { Journal } from './journal';

const POLL = 5;

/** What the brokers know of the services' consumer groups. */
export class ConsumerGroups {
  constructor(
    private readonly brokers: Brokers,
    private readonly journal: Journal,
  ) {}

  /** A client joins its group in the background, and may then start at the end of a topic, past the test's first event. */
  async untilJoined(service: RunningService): Promise<void> {
    const { name, plan } = service;
    const { readyTimeout = DEFAULT_READY_TIMEOUT } = plan.player.service.options;
    const deadline = clock.now() + readyTimeout;
    while (service.isRunning) {
      const lacking = this.brokers.all.map(({ board }) => board.adapter.joining?.(name)).find(Boolean);
      if (lacking === undefined) return;
      if (clock.now() >= deadline)
        throw new ProcessError(`The service "${name}" was not ready within ${readyTimeout} ms: ${lacking}.`);
      await clock.sleep(POLL);
    }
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
