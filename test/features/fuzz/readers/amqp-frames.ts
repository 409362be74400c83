/** A frame without its framing, so that its payload can be spoilt and still arrive. */
export interface Frame {
  readonly type: number;
  readonly channel: number;
  readonly payload: Buffer;
}

type Part = Buffer | string;

const integer = (length: number) => (value: number) =>
  Buffer.from(value.toString(16).padStart(length * 2, '0'), 'hex');
const [octet, short, long, longLong] = [integer(1), integer(2), integer(4), integer(8)];

/** A string goes as a short string. */
const join = (...parts: Part[]): Buffer =>
  Buffer.concat(
    parts.flatMap((part) => (typeof part === 'string' ? [octet(part.length), Buffer.from(part)] : part)),
  );
const block = (...parts: Part[]): Buffer => join(long(join(...parts).length), ...parts);
const field = (type: string, value: Buffer): Buffer => join(Buffer.from(type), value);
const text = (value: string): Buffer => field('S', block(Buffer.from(value)));

function method(channel: number, classId: number, methodId: number, ...fields: Part[]): Frame {
  return { type: 1, channel, payload: join(short(classId), short(methodId), ...fields) };
}

export function frameBytes({ type, channel, payload }: Frame): Buffer {
  return join(octet(type), short(channel), block(payload), octet(0xce));
}

const [NO_TICKET, NO_BITS] = [short(0), octet(0)];
const BODY = Buffer.from('{"id":1}');
const HEADERS = block(
  ...['CC', field('A', block(text('paid'))), 'n', field('I', long(7)), 'at', field('T', longLong(1))],
  ...['sum', field('D', join(octet(2), long(450))), 'more', field('F', block('yes', field('t', octet(1))))],
);
/** With a content type, headers, a correlation id and a reply queue. */
const PROPERTIES = join(short(0xa600), 'application/json', HEADERS, 'c1', 'amq.rabbitmq.reply-to');
const CONTENT: Frame[] = [
  { type: 2, channel: 1, payload: join(short(60), short(0), longLong(BODY.length), PROPERTIES) },
  { type: 3, channel: 1, payload: BODY },
];
const TUNING = [short(16), long(4096), short(0)];

export const PROTOCOL_HEADER = Buffer.from('AMQP\0\0\x09\x01');

const START = method(0, 10, 10, short(9), block(), block(Buffer.from('PLAIN')), block(Buffer.from('en_US')));

/** What a broker that agrees to everything says to these whole frames of a client's. */
export function answersTo(bytes: Buffer): Frame[] {
  if (bytes.equals(PROTOCOL_HEADER)) return [START];
  if (bytes.length === 0) return [];
  const [channel, classId, methodId] = [bytes.readUInt16BE(1), bytes.readUInt16BE(7), bytes.readUInt16BE(9)];
  const rest = answersTo(bytes.subarray(bytes.readUInt32BE(3) + 8));
  if (classId === 10 && methodId === 11) return [method(0, 10, 30, ...TUNING), ...rest];
  if (classId === 10 && methodId === 31) return rest;
  // The answer is the next method of the class, and zeros do for all its fields.
  return [method(channel, classId, methodId + 1, long(0)), ...rest];
}

/** A service sets up a queue, consumes from it and publishes to it. */
export const FROM_SERVICE = [
  method(0, 10, 31, ...TUNING),
  method(1, 20, 10, ''),
  method(1, 40, 10, NO_TICKET, 'shop', 'topic', NO_BITS, block('alternate-exchange', text('lost'))),
  method(1, 50, 10, NO_TICKET, 'orders', NO_BITS, block('x-dead-letter-exchange', text('lost'))),
  method(1, 50, 20, NO_TICKET, 'orders', 'shop', 'order.#', NO_BITS, block('x-match', text('any'))),
  method(1, 85, 10, NO_BITS),
  method(1, 60, 20, NO_TICKET, 'orders', 'mine', NO_BITS, block()),
  method(1, 60, 40, NO_TICKET, 'shop', 'order.placed', NO_BITS),
  ...CONTENT,
  method(1, 60, 80, longLong(1), octet(1)),
];

/** The broker agrees to all that, delivers the event, returns another, and closes the channel. */
export const FROM_BROKER = [
  method(1, 20, 11, block()),
  method(1, 40, 11),
  method(1, 50, 11, 'orders', long(0), long(0)),
  method(1, 50, 21),
  method(1, 85, 11),
  method(1, 60, 21, 'mine'),
  method(1, 60, 60, 'mine', longLong(1), NO_BITS, 'shop', 'order.placed'),
  ...CONTENT,
  method(1, 60, 50, short(312), 'NO_ROUTE', 'shop', 'order.placed'),
  ...CONTENT,
  method(1, 60, 80, longLong(1), octet(1)),
  method(1, 20, 40, short(404), 'NOT_FOUND', short(0), short(0)),
];
