import { hash } from 'node:crypto';
import { isSameRequest, KEPT_IN_PART, OpenRequests, type Message, type SeenRequest } from '@rehearsal/core';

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
  readonly frames: Message[];
}

/** A client notes its request before the `Host` header is added, and only guesses the receiver's role. */
function isArrival({ headers }: Message): boolean {
  return (headers.host ?? headers[':authority']) !== undefined;
}

function seenAs(request: Message): SeenRequest {
  const { method, url, headers, raw, note, to } = request;
  const body = note?.startsWith(KEPT_IN_PART) ? undefined : raw;
  return { method, url, headers, body, destination: isArrival(request) ? to : undefined };
}

/** No trace has a call twice, and one that was dropped went no further. */
function mayGoOnAs({ requests, replies }: Call, request: Message): boolean {
  return (
    (replies.length === 0 || requests.length === 1) &&
    requests.every(({ recording, outcome }) => recording !== request.recording && outcome !== 'dropped')
  );
}

/** Frames keep their order, so the nth with these bytes in one direction is the same in every trace. */
function framePassages(frames: readonly Message[], call: Passage): Passage[] {
  const alike = new Map<
    string,
    { readonly groups: [Message, ...Message[]][]; readonly counts: Map<unknown, number> }
  >();
  for (const frame of frames) {
    const key = `${frame.isFromCaller} ${hash('sha1', frame.raw, 'base64')}`;
    const { groups, counts } = alike.get(key) ?? { groups: [], counts: new Map<unknown, number>() };
    alike.set(key, { groups, counts });
    const place = counts.get(frame.recording) ?? 0;
    counts.set(frame.recording, place + 1);
    if (groups[place]) groups[place].push(frame);
    else groups.push([frame]);
  }
  return [...alike.values()]
    .flatMap(({ groups }) => groups)
    .map((sightings) => {
      const message = sightings.find(({ stream }) => stream === call.message) ?? sightings[0];
      const [from, to] = message.isFromCaller ? [call.from, call.to] : [call.to, call.from];
      return { message, sightings, from, to, mocked: call.mocked };
    });
}

function passagesOf({ requests, replies, frames }: Call): Passage[] {
  const request = requests.find(isArrival) ?? requests[0];
  const from = request.from ?? requests.find((one) => one.from !== undefined)?.from;
  const mocked = requests.some((one) => one.mocked);
  const reply = replies.find(({ answers }) => answers === request) ?? replies[0];
  const call = { message: request, sightings: requests, from, to: request.to, mocked };
  return [
    call,
    ...(requests.length === 1 ? frames.map(asPassage) : framePassages(frames, call)),
    ...(reply ? [{ message: reply, sightings: replies, from: request.to, to: from, mocked }] : []),
  ];
}

/** The same for a message and its copy in a snapshot. */
export function identityOf({ id, time }: Message): string {
  return `${id} ${time}`;
}

export function asPassage(message: Message): Passage {
  return { message, sightings: [message], from: message.from, to: message.to, mocked: message.mocked };
}

class Calls {
  readonly byRequest = new Map<Message, Call>();
  readonly #open = new OpenRequests<Call>(MOST_OPEN);
  readonly #withdrawals = new Map<Message, () => void>();

  addRequest(request: Message): void {
    const seen = seenAs(request);
    const accepts = (call: Call): boolean => mayGoOnAs(call, request);
    const earlier = isArrival(request) ? this.#open.claim(seen, undefined, accepts) : undefined;
    const call = earlier ?? { requests: [request], replies: [], frames: [] };
    earlier?.requests.push(request);
    this.byRequest.set(request, call);
    this.#withdrawals.set(request, this.#open.offer(seen, call));
  }

  /** False if its request is not known. */
  addSequel(message: Message): boolean {
    const call = this.byRequest.get(message.opener);
    (message.answers ? call?.replies : call?.frames)?.push(message);
    if (message.answers) this.#withdrawals.get(message.answers)?.();
    return call !== undefined;
  }

  get passages(): Passage[] {
    return [...new Set(this.byRequest.values())].flatMap(passagesOf);
  }
}

/**
 * Joins the sightings of a request in several traces: the same request, arriving while the first still awaits its
 * reply. Its replies and its frames are joined with it.
 */
export function mergeSightings(messages: readonly Message[]): Passage[] {
  const calls = new Calls();
  const loose: Message[] = [];
  for (const message of messages) {
    if (message.kind === 'request' && message.method) calls.addRequest(message);
    else if (!calls.addSequel(message)) loose.push(message);
  }
  // Of a stream that was opened before the test, only the frames are drawn.
  const streams = new Calls();
  const openers = new Set(loose.flatMap(({ stream }) => stream ?? []));
  for (const request of [...openers].sort((one, other) => one.time - other.time)) streams.addRequest(request);
  const others = loose.filter((message) => !message.stream || !streams.addSequel(message)).map(asPassage);
  const frames = streams.passages.filter(({ message }) => message.stream);

  const places = new Map(messages.map((message, place) => [message, place]));
  const placeOf = ({ message }: Passage): number => places.get(message) ?? 0;
  return [...calls.passages, ...frames, ...others].sort((one, other) => placeOf(one) - placeOf(other));
}

/** The one of these messages that `other` is: itself, its copy, or its like in a trace that the report leaves out. */
export function sightingOf(other: Message, messages: readonly Message[]): Message | undefined {
  const own = messages.find(({ id, time }) => id === other.id && time === other.time);
  if (own || !other.opener.method) return own;
  const request = seenAs(other.opener);
  const isAlike = (one: Message): boolean =>
    one.isFromCaller === other.isFromCaller &&
    (one.stream === undefined) === (other.stream === undefined) &&
    isSameRequest(seenAs(one.opener), request) &&
    (!other.stream || one.raw.equals(other.raw));
  const apart = ({ time }: Message): number => Math.abs(time - other.time);
  return messages.filter(isAlike).sort((one, next) => apart(one) - apart(next))[0];
}
