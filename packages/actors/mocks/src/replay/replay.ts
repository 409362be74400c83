import type { Operation } from '@rehearsal/contract';
import { closestOf, formatDifferences, valueDifferences, type Message, type Trace } from '@rehearsal/core';
import { isWebSocket } from '@rehearsal/frames';
import type { WireResponse } from '@rehearsal/http';
import { formatValue, UsageError } from '@rehearsal/support';
import { endToEndHeaders } from '@rehearsal/transport';
import type { MockCall } from '../compile-reply';
import { withStatedLength } from '../head-reply';
import { RecordedStreams } from '../streams/recorded-streams';
import type { StreamedReply } from '../streams/streamed-reply';
import { refuseUnlessWhole, withUnreadBytes } from './damaged-replies';
import { RecordedCalls, type RecordedCall } from './recorded-calls';
import { filledFrom } from './request-template';

function explainUndecided({ replies }: RecordedCall, paths: readonly string[]): string {
  const listed = (mark: string): string => formatValue(paths.map((path) => mark + path));
  return [
    `The trace to replay has ${replies.length} such requests with different replies, and they differ only in ${paths.join(', ')}, which is hidden.`,
    `If that is no secret, record with redact: ${listed('!')}. To get the replies in turn, replay with ignore: ${listed('')}.`,
  ].join('\n');
}

/** Requests of one meaning may still ask for things that cannot stand in for each other. */
type Asking = 'a WebSocket' | 'a head alone' | 'a reply in HTTP';

function askingOf({ method, headers }: Message): Asking {
  if (isWebSocket(headers)) return 'a WebSocket';
  return method === 'HEAD' ? 'a head alone' : 'a reply in HTTP';
}

/** The replies of one call to the requests that asked for one thing. */
interface Turns {
  readonly replies: Message[];
  taken: number;
}

function turnsByAsking({ replies }: RecordedCall): Map<Asking, Turns> {
  const sorted = new Map<Asking, Turns>();
  for (const reply of replies) {
    const asking = reply.status === 101 ? 'a WebSocket' : askingOf(reply.opener);
    if (!sorted.has(asking)) sorted.set(asking, { replies: [], taken: 0 });
    sorted.get(asking)?.replies.push(reply);
  }
  return sorted;
}

/** Answers as a recorded service did. A request made several times gets its replies in turn; the last repeats. */
export class Replay {
  protected readonly calls: RecordedCalls;
  readonly #streams: RecordedStreams;
  readonly #turns = new Map<RecordedCall, Map<Asking, Turns>>();
  readonly #requests: Message[];

  /**
   * @param ignore Fields that may differ, such as a timestamp. Those that were redacted may too.
   * @param unanswered Requests whose streams never ended. Each stands in for its own reply.
   */
  constructor(
    trace: Trace,
    role: string,
    ignore: readonly string[],
    unanswered: ReadonlySet<Message> = new Set(),
  ) {
    const all = trace.messages.filter(
      (message) =>
        (message.answers !== undefined || unanswered.has(message)) && !message.injected.includes('fail'),
    );
    const own = all.filter(({ answers, from, to }) => (answers ? from : to) === role);
    const replies = own.length > 0 ? own : all;
    if (replies.length === 0) throw new UsageError('The trace to replay has no replies in it.');
    this.#requests = replies.map(({ opener }) => opener);
    this.calls = new RecordedCalls(replies, ignore);
    this.#streams = new RecordedStreams(trace.messages);
  }

  respond(operation: Operation, { message, reading }: MockCall): WireResponse | StreamedReply | undefined {
    const reply = this.nextReplyTo(message);
    if (reply === undefined) return undefined;
    const stream = this.#streams.replayOf(reply);
    if (stream) return stream;
    if (message.method !== 'HEAD') refuseUnlessWhole(reply);
    const response = withUnreadBytes(operation.wire.replay(reply, reading), reply);
    const replayed = { ...response, headers: endToEndHeaders(response.headers) };
    return message.method === 'HEAD' ? withStatedLength(replayed, reply.headers) : replayed;
  }

  knows({ name }: Operation): boolean {
    return this.#requests.some(({ operation }) => operation === name);
  }

  explain(message: Message): string {
    const call = this.calls.find(message);
    const hidden = call ? this.calls.undecidedBy(call) : [];
    if (call && hidden.length > 0) return explainUndecided(call, hidden);
    if (call) {
      const recorded = [...turnsByAsking(call).keys()].join(' or ');
      return `It asks for ${askingOf(message)}, but in the trace to replay that request asked for ${recorded}.`;
    }
    const asked = this.calls.meaningOf(message);
    const alike = this.#requests.filter(
      ({ operation }) => filledFrom(operation, message.operation) === message.operation,
    );
    const closest = closestOf(alike, (request) => {
      const recorded = filledFrom(this.calls.templateOf(request), asked);
      const extra = valueDifferences(asked, recorded).filter(({ received }) => received === undefined);
      return [
        ...valueDifferences(recorded, asked),
        ...extra.map(({ path, expected }) => ({ path, expected: undefined, received: expected })),
      ];
    });
    if (closest === undefined) return 'Nor is it in the trace to replay.';
    const diff = formatDifferences(closest.differences, message.redactor);
    return `Nor is it in the trace to replay. Closest, of ${alike.length} recorded (#${closest.candidate.id}):\n${diff}`;
  }

  reset(): void {
    this.#turns.clear();
  }

  protected nextReplyTo(request: Message): Message | undefined {
    const call = this.calls.find(request);
    if (call === undefined || this.calls.undecidedBy(call).length > 0) return undefined;
    const asking = askingOf(request);
    const sorted = this.#turns.get(call) ?? turnsByAsking(call);
    this.#turns.set(call, sorted);
    const own = sorted.get(asking);
    // A HEAD may look at the reply that the next GET is due, and takes no turn from it.
    const turns = own ?? (asking === 'a head alone' ? sorted.get('a reply in HTTP') : undefined);
    const reply = turns?.replies[Math.min(turns.taken, turns.replies.length - 1)];
    if (own) own.taken++;
    return reply;
  }
}
