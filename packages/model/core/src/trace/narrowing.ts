import type { Message } from '../messages/message';
import { isForFrames, type MessagePattern } from '../patterns/message-pattern';
import { reachOf, textOf, type Knowledge } from '../vocabulary/inquiry';
import { whyNever } from '../vocabulary/why-never';

/** How a selection was made. */
export interface Narrowing {
  readonly takes: (message: Message) => boolean;
  /** A pattern that every message matches which it takes and which matches `pattern`, if one is known. */
  readonly hint?: ((pattern: MessagePattern) => MessagePattern | undefined) | undefined;
}

const NAMES = ['from', 'to', 'fromService', 'toService', 'operation'] as const;

function hintsFor(pattern: MessagePattern, narrowings: readonly Narrowing[]): MessagePattern[] {
  return narrowings.flatMap(({ hint }) => hint?.(pattern) ?? []);
}

/** The pattern, with the names that it has on a selection without saying so. */
export function withHints(pattern: MessagePattern, narrowings: readonly Narrowing[]): MessagePattern {
  const implied = hintsFor(pattern, narrowings).flatMap((hint) =>
    NAMES.flatMap((field) => (typeof hint[field] === 'string' ? [[field, hint[field]] as const] : [])),
  );
  return { ...Object.fromEntries(implied), ...pattern };
}

/** Tells of what the pattern asks for and the selection has left out. */
function leftOut(
  pattern: MessagePattern,
  narrowings: readonly Narrowing[],
  mayHaveEvents: boolean,
): string | undefined {
  const wanted = reachOf(pattern);
  for (const hint of hintsFor(pattern, narrowings)) {
    const taken = reachOf(hint);
    const hasEvents = wanted.events && taken.events;
    if (!hasEvents && !(wanted.requests && taken.requests) && !(wanted.replies && taken.replies)) {
      const held = taken.replies ? 'replies' : 'no replies';
      return `this selection has ${held}. Without a kind, a pattern matches requests and events.`;
    }
    if (isForFrames(pattern) && hint.stream === undefined && 'stream' in hint)
      return 'this selection has no frames.';
    // An event has one sender, but may have many receivers.
    const differing = (hasEvents && mayHaveEvents ? (['from'] as const) : (['from', 'to'] as const)).find(
      (field) =>
        textOf(pattern[field]) !== undefined && (textOf(hint[field]) ?? pattern[field]) !== pattern[field],
    );
    if (differing) return `this selection has only such messages ${differing} "${textOf(hint[differing])}".`;
  }
  return undefined;
}

/** Why no message of a selection can match: for the pattern's own sake, or for how the selection was made. */
export function whyNeverAmong(
  narrowings: readonly Narrowing[],
  pattern: MessagePattern,
  knowledge: Knowledge,
): string | undefined {
  const own = whyNever(pattern, knowledge);
  if (own !== undefined || narrowings.length === 0) return own;
  return (
    leftOut(pattern, narrowings, knowledge.vocabulary.mayHaveEvents) ??
    whyNever(withHints(pattern, narrowings), knowledge)
  );
}
