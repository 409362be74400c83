import { blockBytes, ByteReader, integerBytes, shortStringBytes } from './byte-reader';

/** The arguments that a tap reads or changes. Those that a method lacks are empty. */
export interface Method {
  readonly name: MethodName;
  readonly exchange: string;
  /** The exchange that an exchange is bound to. */
  readonly source: string;
  readonly queue: string;
  readonly routingKey: string;
  readonly consumerTag: string;
  readonly type: string;
  readonly text: string;
  readonly code: number;
  readonly reserved: number;
  readonly frameMax: number;
  readonly deliveryTag: number;
  /** The method's bit fields, the first in the lowest bit. */
  readonly flags: number;
  readonly table: Buffer;
  /** The arguments after those that we read. */
  readonly rest: Buffer;
}

type Field = Exclude<keyof Method, 'name' | 'rest'>;

const WIDTHS: Partial<Record<Field, number>> = {
  flags: 1,
  code: 2,
  reserved: 2,
  frameMax: 4,
  deliveryTag: 8,
};

/** Class id, method id and leading arguments. A method that is not here is passed on unread. */
const LAYOUTS = {
  'connection.tune-ok': [10, 31, 'reserved', 'frameMax'],
  'connection.close': [10, 50, 'code', 'text'],
  'channel.close': [20, 40, 'code', 'text'],
  'channel.close-ok': [20, 41],
  'exchange.declare': [40, 10, 'reserved', 'exchange', 'type', 'flags', 'table'],
  'exchange.declare-ok': [40, 11],
  'exchange.delete': [40, 20, 'reserved', 'exchange', 'flags'],
  'exchange.delete-ok': [40, 21],
  'exchange.bind': [40, 30, 'reserved', 'exchange', 'source', 'routingKey', 'flags', 'table'],
  'exchange.bind-ok': [40, 31],
  'exchange.unbind': [40, 40, 'reserved', 'exchange', 'source', 'routingKey', 'flags', 'table'],
  'exchange.unbind-ok': [40, 51],
  'queue.declare': [50, 10, 'reserved', 'queue', 'flags', 'table'],
  'queue.declare-ok': [50, 11, 'queue'],
  'queue.bind': [50, 20, 'reserved', 'queue', 'source', 'routingKey', 'flags', 'table'],
  'queue.bind-ok': [50, 21],
  'queue.purge': [50, 30, 'reserved', 'queue', 'flags'],
  'queue.purge-ok': [50, 31],
  'queue.delete': [50, 40, 'reserved', 'queue', 'flags'],
  'queue.delete-ok': [50, 41],
  'queue.unbind': [50, 50, 'reserved', 'queue', 'source', 'routingKey', 'table'],
  'queue.unbind-ok': [50, 51],
  'basic.consume': [60, 20, 'reserved', 'queue', 'consumerTag', 'flags', 'table'],
  'basic.consume-ok': [60, 21, 'consumerTag'],
  'basic.cancel': [60, 30, 'consumerTag', 'flags'],
  'basic.cancel-ok': [60, 31],
  'basic.publish': [60, 40, 'reserved', 'exchange', 'routingKey', 'flags'],
  'basic.return': [60, 50, 'code', 'text', 'exchange', 'routingKey'],
  'basic.deliver': [60, 60, 'consumerTag', 'deliveryTag', 'flags', 'exchange', 'routingKey'],
  'basic.get': [60, 70, 'reserved', 'queue', 'flags'],
  'basic.get-ok': [60, 71, 'deliveryTag', 'flags', 'exchange', 'routingKey'],
  'basic.get-empty': [60, 72],
  'basic.ack': [60, 80, 'deliveryTag', 'flags'],
  'basic.reject': [60, 90, 'deliveryTag', 'flags'],
  'basic.recover-async': [60, 100],
  'basic.recover-ok': [60, 111],
  'basic.nack': [60, 120, 'deliveryTag', 'flags'],
  'confirm.select': [85, 10],
  'tx.select': [90, 10],
  'tx.commit': [90, 20],
  'tx.rollback': [90, 30],
} as const satisfies Record<string, readonly [number, number, ...Field[]]>;

export type MethodName = keyof typeof LAYOUTS;

/** The names of each method's bit fields, in order. */
const FLAGS: Partial<Record<MethodName, readonly Flag[]>> = {
  'exchange.declare': ['passive', 'durable', 'autoDelete', 'internal', 'noWait'],
  'exchange.delete': ['ifUnused', 'noWait'],
  'exchange.bind': ['noWait'],
  'exchange.unbind': ['noWait'],
  'queue.declare': ['passive', 'durable', 'exclusive', 'autoDelete', 'noWait'],
  'queue.bind': ['noWait'],
  'queue.purge': ['noWait'],
  'queue.delete': ['ifUnused', 'ifEmpty', 'noWait'],
  'basic.consume': ['noLocal', 'noAck', 'exclusive', 'noWait'],
  'basic.cancel': ['noWait'],
  'basic.deliver': ['redelivered'],
  'basic.get': ['noAck'],
  'basic.get-ok': ['redelivered'],
  'basic.ack': ['multiple'],
  'basic.reject': ['requeue'],
  'basic.nack': ['multiple', 'requeue'],
};

type Flag =
  | ('passive' | 'durable' | 'exclusive' | 'autoDelete' | 'internal' | 'ifUnused' | 'ifEmpty')
  | ('noWait' | 'noLocal' | 'noAck' | 'redelivered' | 'multiple' | 'requeue');

const NAMES = new Map(
  Object.entries(LAYOUTS).map(([name, [group, id]]) => [group * 2 ** 16 + id, name as MethodName]),
);

const NO_BYTES = Buffer.alloc(0);

const BLANK: Omit<Method, 'name'> = {
  ...{ exchange: '', source: '', queue: '', routingKey: '', consumerTag: '', type: '', text: '' },
  ...{ code: 0, reserved: 0, frameMax: 0, deliveryTag: 0, flags: 0, table: NO_BYTES, rest: NO_BYTES },
};

export function newMethod(name: MethodName, fields: Partial<Method>): Method {
  return { ...BLANK, ...fields, name };
}

export function hasFlag({ name, flags }: Method, flag: Flag): boolean {
  const bit = FLAGS[name]?.indexOf(flag) ?? -1;
  return bit >= 0 && (flags & (1 << bit)) !== 0;
}

export function decodeMethod(payload: Buffer): Method | undefined {
  const reader = new ByteReader(payload);
  const name = NAMES.get(reader.integer(4));
  if (name === undefined) return undefined;
  const [, , ...fields] = LAYOUTS[name];
  const method = newMethod(name, {});
  const read = method as Record<Field | 'rest', unknown>;
  for (const field of fields) {
    const width = WIDTHS[field];
    if (width) read[field] = reader.integer(width);
    else read[field] = field === 'table' ? reader.block() : reader.shortString();
  }
  read.rest = payload.subarray(reader.offset);
  return method;
}

export function encodeMethod(method: Method): Buffer {
  const [group, id, ...fields] = LAYOUTS[method.name];
  const parts = fields.map((field) => {
    const value = method[field];
    if (typeof value === 'number') return integerBytes(value, WIDTHS[field] ?? 0);
    return typeof value === 'string' ? shortStringBytes(value) : blockBytes(value);
  });
  return Buffer.concat([integerBytes(group * 2 ** 16 + id, 4), ...parts, method.rest]);
}
