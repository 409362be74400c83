import { traceOf, type TraceSource } from '@rehearsal/core';
import { messageView } from './views/message-view';
import { writeMermaid } from './write-mermaid';

/** More than fit in a diagram. */
const MOST_MESSAGES = 5000;

/** A sequence diagram for a `mermaid` block in Markdown. It has no payloads. */
export function toMermaid(source: TraceSource): string {
  const { messages } = traceOf('toMermaid', source);
  const views = messages.slice(0, MOST_MESSAGES).map((message) => messageView(message));
  return writeMermaid(views, messages.length);
}
