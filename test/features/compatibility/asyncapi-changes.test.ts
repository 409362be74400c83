import { avro, object, record, version3, type Parts } from '../asyncapi/documents';
import { testChanges, type Change } from './compare';

const SEND = { action: 'send' };
const STRING = { type: 'string' };
const upTo = (maximum: number) => ({ payload: object({ n: { type: 'integer', maximum } }) });
const one = (message: object, parts?: Parts) => version3({ thing: message }, parts);
const [A, B] = [{ payload: object({ a: STRING }) }, { payload: object({ b: STRING }) }];
const WITH_TENANT = { ...A, headers: object({ tenant: STRING }) };
const REGISTERED = { bindings: { kafka: { schemaIdLocation: 'payload' } } };
const ID = avro(record({ id: 'int' }));
const ID_AND_NOTE = avro(record({ id: 'int', note: 'string' }));

function replying(action: string, maximum: number): string {
  const reply = { messages: [{ $ref: '#/components/messages/answer' }] };
  return one(A, {
    action,
    operation: { reply },
    root: { components: { messages: { answer: upTo(maximum) } } },
  });
}

function at(address: string, values?: string[]): string {
  const [, name = ''] = /\{(.*)\}/.exec(address) ?? [];
  return one(A, { channel: { address, parameters: { [name]: { enum: values } } } });
}

const exchange = (name: string) => one(A, { channel: { bindings: { amqp: { exchange: { name } } } } });
const two = (key: string, maximum: number) =>
  JSON.stringify({ asyncapi: '2.6.0', channels: { things: { [key]: { message: upTo(maximum) } } } });

const labelled = (more: object) => one({ ...A, ...more }, SEND);
const amqp = (binding: object) => ({ bindings: { amqp: binding } });
const keyed = (type: string) => labelled({ bindings: { kafka: { key: { type } } } });
const copied = (...cc: string[]) => one(A, { operation: amqp({ cc }) });
const hosted = (vhost?: string) => one(A, { channel: amqp({ exchange: { name: 'x', vhost } }) });
const registered = (schema: object, parts?: Parts) => one({ ...avro(schema), ...REGISTERED }, parts);
const timed = (unit: string) =>
  registered(record({ at: ['null', { type: 'long', logicalType: `timestamp-${unit}` }] }));
const priced = (precision: number, scale: number) =>
  registered(record({ price: { type: 'bytes', logicalType: 'decimal', precision, scale } }));
const raml = (schema: string) => ({ payload: { schemaFormat: 'application/raml+yaml;version=1.0', schema } });
const protobuf = (schema: string) => ({
  payload: { schemaFormat: 'application/vnd.google.protobuf;version=3', schema },
});

/** An operation for each message, all on one channel. */
function sharing(action: string, messages: object, prefix = ''): string {
  const channel = { $ref: '#/channels/things' };
  const operations = Object.keys(messages).map(
    (name) =>
      [
        prefix + name,
        { action, channel, messages: [{ $ref: `#/channels/things/messages/${name}` }] },
      ] as const,
  );
  return version3(messages, { root: { operations: Object.fromEntries(operations) } });
}

testChanges([
  [
    'sending an enum for a registered string',
    registered(record({ s: 'string' }), SEND),
    registered(record({ s: { type: 'enum', name: 'S', symbols: ['A'] } }), SEND),
    'request.s: old has the type string, but new has enum',
  ],
  ...['', 'renamed-'].map((prefix): Change => [
    `receiving less in the ${prefix}operation that has a lax neighbour`,
    sharing('receive', { a: upTo(9), b: upTo(9) }),
    sharing('receive', { a: upTo(5), b: upTo(9) }, prefix),
    'request.n: old allows numbers up to 9, but new requires at most 5',
  ]),
  [
    'a new operation that sends a new message on a channel',
    sharing('send', { a: A }),
    sharing('send', { a: A, b: B }),
    'request(b): new sends this message on things, but old does not',
  ],
  ['a new operation that sends a known message', sharing('send', { a: A }), sharing('send', { a: A, b: A })],
  ['a new operation that receives', sharing('receive', { a: A }), sharing('receive', { a: A, b: B })],
  [
    'losing a second routing key',
    copied('a', 'b'),
    copied('a'),
    'request: old has the address b, but new has a',
  ],
  ['more routing keys, in another order', copied('a', 'b'), copied('c', 'b', 'a')],
  [
    'swapping parameters',
    one(A, { channel: { address: '{x}/{y}' } }),
    one(A, { channel: { address: '{y}/{x}' } }),
    'request: old has the address {x}/{y}, but new has {y}/{x}',
  ],
  ['another virtual host', hosted(), hosted('b'), 'request: old has the virtual host /, but new has b'],
  [
    'another name of a message',
    labelled({ name: 'v1' }),
    labelled({ name: 'v2' }),
    'request: old has the message name v1, but new has v2',
  ],
  ['a name that becomes the key', labelled({ name: 'thing' }), labelled({})],
  [
    'another message type',
    labelled(amqp({ messageType: 'a' })),
    labelled(amqp({ messageType: 'b' })),
    'request: old has the message type a, but new has b',
  ],
  [
    'an envelope',
    labelled({}),
    labelled({ contentType: 'application/cloudevents+json' }),
    'request: old has the content type application/json, but new has application/cloudevents+json',
  ],
  ['stating a charset', labelled({}), labelled({ contentType: 'application/json; charset=utf-8' })],
  [
    'compression',
    labelled({}),
    labelled(amqp({ contentEncoding: 'gzip' })),
    'request: old has the content encoding none, but new has gzip',
  ],
  [
    'another type of key',
    keyed('string'),
    keyed('integer'),
    'request: old has the key type string, but new has integer',
  ],
  [
    'another unit of time',
    timed('millis'),
    timed('micros'),
    'request.at: old has the logical type timestamp-millis, but new has timestamp-micros',
  ],
  [
    'another scale',
    priced(9, 2),
    priced(11, 4),
    'request.price: old has the logical type decimal of scale 2, but new has decimal of scale 4',
  ],
  [
    'renaming a registered record',
    registered(record({}, 'A')),
    registered(record({}, 'B')),
    'request: old has the record name A, but new has B',
  ],
  [
    'renaming it with an alias',
    registered(record({}, 'A')),
    registered({ ...record({}, 'B'), aliases: ['A'] }),
  ],
  ['renaming a record that has no schema id', one(avro(record({}, 'A'))), one(avro(record({}, 'B')))],
  [
    'receiving more beside Protobuf',
    version3({ a: upTo(5), b: protobuf('message B {}') }),
    version3({ a: upTo(9), b: protobuf('message B {}') }),
  ],
  [
    'renumbering a Protobuf field',
    one(protobuf('syntax = "proto3"; message A { int32 id = 1; }')),
    one(protobuf('syntax = "proto3"; message A { int32 id = 2; }')),
    'request.id: old has the number 1, but new has 2',
  ],
  [
    'adding a Protobuf field',
    one(protobuf('syntax = "proto3"; message A { int32 id = 1; }')),
    one(protobuf('syntax = "proto3"; message A { int32 id = 1; string note = 2; }')),
  ],
  [
    'changing RAML',
    one(raml('type: object')),
    one(raml('type: string')),
    'request: old has a schema in a format that cannot be compared, but new has another',
  ],
  ['receiving more', one(upTo(5)), one(upTo(9))],
  [
    'receiving less',
    one(upTo(9)),
    one(upTo(5)),
    'request.n: old allows numbers up to 9, but new requires at most 5',
  ],
  ['sending less', one(upTo(9), SEND), one(upTo(5), SEND)],
  [
    'sending more',
    one(upTo(5), SEND),
    one(upTo(9), SEND),
    'request.n: new allows numbers up to 9, but old requires at most 5',
  ],
  ['replying with less', replying('receive', 9), replying('receive', 5)],
  [
    'replying with more',
    replying('receive', 5),
    replying('receive', 9),
    'response.n: new allows numbers up to 9, but old requires at most 5',
  ],
  ['taking more replies', replying('send', 5), replying('send', 9)],
  ['no longer replying', replying('receive', 5), one(A), 'response: old replies, but new does not'],
  ['a "publish" of version 2 that receives more in version 3', two('publish', 5), one(upTo(9))],
  ['a "subscribe" of version 2 that sends less in version 3', two('subscribe', 9), one(upTo(5), SEND)],
  ['the other action', one(A), one(A, SEND), ': old receives it, but new sends it'],
  ['receiving another message too', one(A), version3({ thing: A, other: B })],
  [
    'receiving one message fewer',
    version3({ thing: A, other: B }),
    one(A),
    'request(other): old receives this message, but new does not',
  ],
  [
    'sending another message too',
    one(A, SEND),
    version3({ thing: A, other: B }, SEND),
    'request(other): new sends this message, but old does not',
  ],
  ['renaming messages', version3({ a: A, b: B }), version3({ c: B, d: A })],
  [
    'demanding a header',
    one(A),
    one(WITH_TENANT),
    'request.headers.tenant: old allows no such field, but new requires it',
  ],
  ['sending a new header', one(A, SEND), one(WITH_TENANT, SEND)],
  ['renaming a parameter', at('a/{x}'), at('a/{y}')],
  ['another address', at('a/{x}'), at('b/{x}'), 'request: old has the address a/{x}, but new has b/{x}'],
  [
    'fewer values of a parameter',
    at('a/{x}', ['p', 'q']),
    at('a/{x}', ['p']),
    'request.path.x: old allows "q", but new allows only "p"',
  ],
  ['another exchange', exchange('a'), exchange('b'), 'request: old has the exchange "a", but new has "b"'],
  [
    'another encoding',
    one(A),
    one({ ...A, contentType: 'application/xml' }),
    'request: old has the encoding JSON, but new has XML',
  ],
  [
    'moving the correlation id',
    one({ ...A, correlationId: { location: '$message.payload#/a' } }),
    one(A),
    'request: old has its correlation id at $message.payload#/a, but new has none',
  ],
  [
    'sending a new Avro field with a schema id',
    one({ ...ID, ...REGISTERED }, SEND),
    one({ ...ID_AND_NOTE, ...REGISTERED }, SEND),
  ],
  [
    'sending a new Avro field without one',
    one(ID, SEND),
    one(ID_AND_NOTE, SEND),
    'request: new lays the bytes out in another way, but old has no schema id by which a reader could tell',
  ],
  [
    'receiving a new Avro field that has no default',
    one({ ...ID, ...REGISTERED }),
    one({ ...ID_AND_NOTE, ...REGISTERED }),
    'request.note: old allows no such field, but new requires it',
  ],
  ['receiving a long for an int', one(ID), one(avro(record({ id: 'long' })))],
]);
