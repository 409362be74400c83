import { UsageError } from '@rehearsal/support';
import type { MessagePattern } from '../patterns/message-pattern';
import type { Trace } from '../trace/trace';
import { reachOf, textOf } from '../vocabulary/inquiry';

/** Throws if the pattern is about what a service may send to a fixed address past the run. */
export function refuseIfUncaught(trace: Trace, given: MessagePattern): void {
  const { vocabulary } = trace;
  const pattern = trace.withHints(given);
  const reach = reachOf(pattern);
  const [own, other] =
    reach.replies && !reach.requests ? (['to', 'from'] as const) : (['from', 'to'] as const);
  const sender = textOf(pattern[own]) ?? textOf(pattern[`${own}Service`]);
  const mocked = vocabulary.run && vocabulary.callees[0]?.role;
  const receiver = textOf(pattern[other]) ?? textOf(pattern[`${other}Service`]) ?? mocked;
  for (const way of (vocabulary.run?.vocabulary ?? vocabulary).uncaught) {
    const isAbout =
      way.role === undefined
        ? reach.events && !way.callees.includes(receiver ?? '')
        : pattern.kind !== 'event' && (receiver === undefined || vocabulary.plays(receiver, way.role));
    const isIts =
      sender === undefined ? way.isOnlyCaller && receiver !== undefined : way.senders.includes(sender);
    if (isAbout && isIts && !way.isDisproved()) throw new UsageError(way.reason);
  }
}
