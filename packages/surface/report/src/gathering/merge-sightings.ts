import type { Message } from '@rehearsal/core';

/** One message on the wire, which a client, an interceptor and a mock may each have recorded. */
export interface Passage {
  /** The sighting that knows most. */
  readonly message: Message;
  readonly sightings: readonly Message[];
  readonly from: string | undefined;
  readonly to: string | undefined;
  readonly mocked: boolean;
}

const MOST_OPEN = 200;

interface Call {
  readonly requests: [Message, ...Message[]];
  readonly replies: Message[];
}

/** A client notes its request before the `Host` header is added, and only guesses the receiver's role. */
function isArrival({ headers }: Message): boolean {
  return headers.host !== undefined;
}

function keyOf({ method, url, headers }: Message): string {
  return `${method} ${url} ${String(headers.traceparent)}`;
}

function isSameRequest({ requests }: Call, request: Message): boolean {
  return requests.every(
    (earlier) =>
      earlier.recording !== request.recording &&
      earlier.outcome !== 'dropped' &&
      earlier.raw.equals(request.raw) &&
      (!isArrival(earlier) || earlier.to === request.to),
  );
}

function passagesOf({ requests, replies }: Call): Passage[] {
  const request = requests.find(isArrival) ?? requests[0];
  const from = request.from ?? requests.find((one) => one.from !== undefined)?.from;
  const mocked = requests.some((one) => one.mocked);
  const reply = replies.find(({ answers }) => answers === request) ?? replies[0];
  return [
    { message: request, sightings: requests, from, to: request.to, mocked },
    ...(reply ? [{ message: reply, sightings: replies, from: request.to, to: from, mocked }] : []),
  ];
}

export function asPassage(message: Message): Passage {
  return { message, sightings: [message], from: message.from, to: message.to, mocked: message.mocked };
}

/** Equal requests may have been paired crosswise, so one that is still alone stays open while any other waits. */
function stillOpen(open: readonly Call[]): Call[] {
  if (open.every(({ replies }) => replies.length > 0)) return [];
  return open
    .filter(({ requests, replies }) => replies.length === 0 || requests.length === 1)
    .slice(-MOST_OPEN);
}

/** Joins the sightings of a request in several traces: equal bytes, arriving while the first still awaits its reply. */
export function mergeSightings(messages: readonly Message[]): Passage[] {
  const calls = new Map<Message | undefined, Call>();
  const openCalls = new Map<string, Call[]>();
  const others: Passage[] = [];
  for (const message of messages) {
    const answered = calls.get(message.answers);
    if (!answered && (message.method === undefined || message.answers)) {
      others.push(asPassage(message));
      continue;
    }
    const key = keyOf(message.answers ?? message);
    const open = openCalls.get(key) ?? [];
    if (answered) {
      answered.replies.push(message);
    } else {
      const earlier = isArrival(message) ? open.find((one) => isSameRequest(one, message)) : undefined;
      const call: Call = earlier ?? { requests: [message], replies: [] };
      if (earlier) earlier.requests.push(message);
      else open.push(call);
      calls.set(message, call);
    }
    openCalls.set(key, stillOpen(open));
  }
  const places = new Map(messages.map((message, place) => [message, place]));
  const placeOf = ({ message }: Passage): number => places.get(message) ?? 0;
  return [...[...new Set(calls.values())].flatMap(passagesOf), ...others].sort(
    (one, other) => placeOf(one) - placeOf(other),
  );
}
