import { Inbox } from '../../recording/inbox';
import type { RecordedEvent } from '../../recording/recorded-event';

/** A group as the host sees it: who would get an event, and where one is left lying. Its cursors do the waiting. */
export class GroupInbox extends Inbox {
  /** For an event that nobody of the group is there to get. */
  override expect(event: RecordedEvent): void {
    if (!event.inboxes.includes(this)) event.inboxes.push(this);
  }

  override strands({ message }: RecordedEvent): boolean {
    const hasHadIt = message.deliveries.some(
      ({ group, outcome }) => group === this.name && outcome !== 'failed',
    );
    return this.name !== '' && this.consumers.length === 0 && !hasHadIt;
  }
}
