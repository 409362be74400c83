import { ContractError, loadContract, RSMock, WSClient } from 'choreo-rehearsal';
import fc from 'fast-check';
import { avro, AVRO, fixture, object, record, useFiles, version3 } from './documents';

const save = useFiles();
const load = async (document: string, others?: Record<string, string>) =>
  (await loadContract(save(document, others))).operation('it');
const INTEGER = { type: 'integer' };

describe('version 2', () => {
  test('an operation is named by its id, also from a trait, or else by its action and channel', async () => {
    const contract = await loadContract(fixture('warehouse-2.yaml'));

    expect(contract).toMatchObject({ name: 'Warehouse', protocol: 'events' });
    expect(contract.operations.map(({ name }) => name)).toEqual([
      'stockChanged',
      'pick',
      'receive:lamp',
      'send:lamp',
    ]);
    expect(contract.operation('picks')).toMatchObject({
      name: 'pick',
      documentation: 'Picks an item',
      interaction: 'event',
      oneWay: true,
    });
    expect(() => contract.operation('lamp')).toThrow(
      'On that channel it has "receive:lamp" and "send:lamp".',
    );
    expect(() => contract.operation('stockChange')).toThrow('Did you mean "stockChanged"?');
  });

  test('seeds go through the messages, and take their examples', async () => {
    const changed = (await loadContract(fixture('warehouse-2.yaml'))).operation('stockChanged');
    const example = { sku: 'TEA-001', shelf: 4, added: 12 };

    expect([1, 2, 3].map((seed) => changed.sample('request', { seed }))).toEqual([
      example,
      { sku: expect.stringMatching(/^[A-Z]{3}-\d{3}$/), removed: expect.any(Number) },
      example,
    ]);
    expect(changed.sample('response')).toBeUndefined();
  });

  test('a value is judged as the message that it comes nearest to', async () => {
    const changed = (await loadContract(fixture('warehouse-2.yaml'))).operation('stockChanged');

    expect(changed.validate('request', { sku: 'TEA-001', removed: 0 })).toMatchObject([{ path: 'removed' }]);
    expect(changed.validate('request', { sku: 'TEA-001', added: 0 })).toMatchObject([{ path: 'added' }]);
  });
});

test.each(['warehouse-2.yaml', 'billing-2.json', 'post-3.yaml'])(
  'what %s generates is valid',
  async (file) => {
    for (const operation of (await loadContract(fixture(file))).operations) {
      const values = fc.sample(operation.arbitrary('request'), { seed: 1, numRuns: 60 });
      expect(values.flatMap((value) => operation.validate('request', value))).toEqual([]);
    }
  },
);

test("in version 3 an operation's own fields win over its traits", async () => {
  const traits = [
    { summary: 'First', description: 'First' },
    { summary: 'Second', description: 'Second' },
  ];
  const it = await load(version3({}, { operation: { summary: 'Own', traits } }));

  expect(it.documentation).toBe('Own\n\nSecond');
});

test('an example that breaks its schema is no sample', async () => {
  const it = await load(
    version3({ thing: { payload: INTEGER, examples: [{ payload: 'x' }, { payload: 77 }] } }),
  );

  expect([1, 2].map((seed) => it.sample('request', { seed }))).toEqual([77, 77]);
});

test('a sample fits just one option of a oneOf whose options are all open', async () => {
  const oneOf = [object({ a: INTEGER }, []), object({ b: INTEGER }, [])];
  const sample = (await load(version3({ thing: { payload: { oneOf } } }))).sample('request');

  expect([
    { a: expect.any(Number), b: null },
    { a: null, b: expect.any(Number) },
  ]).toContainEqual(sample);
});

test('a description in another file is let be', async () => {
  const it = await load(version3({}, { operation: { summary: 'Own', description: { $ref: 'it.md' } } }));

  expect(it.documentation).toBe('Own');
});

test('a reply is the response', async () => {
  const messages = { ask: { payload: object({ a: INTEGER }) }, answer: { payload: object({ b: INTEGER }) } };
  const only = (name: string) => [{ $ref: `#/channels/things/messages/${name}` }];
  const reply = { channel: { $ref: '#/channels/things' }, messages: only('answer') };
  const it = await load(version3(messages, { operation: { messages: only('ask'), reply } }));

  expect(it).toMatchObject({ interaction: 'call', oneWay: false });
  expect([it.sample('request'), it.sample('response')]).toEqual([
    { a: expect.any(Number) },
    { b: expect.any(Number) },
  ]);
  expect(it.validate('response', { a: 1 })).toMatchObject([{ path: 'b' }]);
});

test('a pointer may pass through references, and a whole map may be one', async () => {
  const document = `
asyncapi: 3.0.0
channels: { $ref: channels.yaml }
operations:
  it:
    action: send
    channel: { $ref: '#/channels/things' }
    messages: [{ $ref: '#/channels/things/messages/two' }]`;
  const it = await load(document, {
    'channels.yaml': 'things: { $ref: things.yaml }',
    'things.yaml': 'messages: { one: { payload: { const: 1 } }, two: { payload: { const: 2 } } }',
  });

  expect(it.sample('request')).toBe(2);
});

test('a schema may refer to a multi-format one', async () => {
  const schemas = { Id: { schemaFormat: 'application/schema+yaml;version=draft-07', schema: INTEGER } };
  const payload = object({ id: { $ref: '#/components/schemas/Id' } });
  const it = await load(version3({ thing: { payload } }, { root: { components: { schemas } } }));

  expect(it.validate('request', { id: 'x' })).toMatchObject([{ path: 'id' }]);
});

test('a schema format that is not supported fails only its own message', async () => {
  const raml = {
    payload: { schemaFormat: 'application/raml+yaml;version=1.0', schema: 'type: object' },
  };
  const it = await load(version3({ fine: { payload: INTEGER }, raml }));

  expect(it.sample('request')).toEqual(expect.any(Number));
  expect(() => it.sample('request', { seed: 2 })).toThrow(
    /events.yaml:14: .*"application\/raml\+yaml;version=1.0", which is not supported/,
  );
  expect(it.validate('request', 5)).toEqual([]);
  expect(() => it.validate('request', { a: 1 })).toThrow('raml');
});

test('an HTTP client or mock says what the contract is for', async () => {
  const contract = await loadContract(fixture('post-3.yaml'));
  const refusal = 'is an AsyncAPI contract, which is for Broker and EventMock.';

  expect(() => new WSClient(contract)).toThrow(refusal);
  await expect(async () => new RSMock('post', contract).start()).rejects.toThrow(refusal);
});

describe('Avro', () => {
  test('a type may be in another file, be met twice, and hold itself', async () => {
    const place = { $ref: 'place.avsc' };
    const it = await load(
      version3({ thing: avro({ ...record({ from: place, to: place }), namespace: 'a.b' }) }),
      {
        'place.avsc': JSON.stringify(record({ city: 'string', within: ['null', place] }, 'Place')),
      },
    );
    const rome = { city: 'Rome', within: { city: 'Italy', within: null } };

    expect(it.validate('request', { from: rome, to: rome })).toEqual([]);
    expect(
      it.validate('request', { from: rome, to: { ...rome, within: { city: 7, within: null } } }),
    ).toEqual([{ path: 'to.within.city', message: 'expected a string, received 7' }]);
  });

  test.each([
    ['int', 2 ** 31, 'an integer from -2147483648 to 2147483647'],
    ['long', '9223372036854775808', 'an integer from -9223372036854775808 to 9223372036854775807'],
    ['long', '7', 'an integer'],
    [{ type: 'string', logicalType: 'uuid' }, 'x', 'a UUID'],
    [{ type: 'int', logicalType: 'time-millis' }, -1, 'an integer from 0 to 86399999'],
    [
      { type: 'bytes', logicalType: 'decimal', precision: 4, scale: 2 },
      1.005,
      'a decimal of at most 4 digits',
    ],
    [{ type: 'bytes', logicalType: 'decimal', precision: 4, scale: 2 }, 100, 'a decimal of at most 4 digits'],
    [{ type: 'fixed', name: 'F', size: 2 }, Buffer.alloc(3), 'a Buffer of 2 bytes'],
    [{ type: 'enum', name: 'E', symbols: ['A'] }, 'B', 'one of "A"'],
    [['null', 'boolean'], 0, 'null or a boolean'],
  ])('%j refuses %j', async (type, value, expected) => {
    const it = await load(version3({ thing: avro(record({ field: type })) }));

    expect(it.validate('request', { field: value })).toEqual([
      { path: 'field', message: expect.stringContaining(`expected ${expected}`) },
    ]);
  });

  test('a record has just its fields, whatever they are called', async () => {
    const it = await load(
      version3({ thing: avro(record({ total: 'int', constructor: 'int' }, 'toString')) }),
    );

    expect(it.validate('request', { totl: 1 })).toEqual([
      { path: 'totl', message: 'is not a field. Did you mean "total"?' },
      { path: 'total', message: 'is required' },
      { path: 'constructor', message: 'is required' },
    ]);
  });
});

describe('a broken document gets its file and line', () => {
  const three = (channel: string, operation = "action: send\n    channel: { $ref: '#/channels/a' }") =>
    `asyncapi: 3.0.0\nchannels:\n  a:\n    ${channel}\noperations:\n  it:\n    ${operation}\n`;
  const message = (text: string) => three(`messages:\n      m:\n        ${text}`);
  const two = (text: string) => `asyncapi: 2.6.0\nchannels:\n  a:\n    ${text}\n`;

  test.each([
    ['asyncapi: 1.2.0', 1, '"asyncapi: 1.2.0" is not supported; AsyncAPI 2 and 3 are.'],
    ['asyncapi: 3.0.0\nchannels: [a\nb: 1', 3, 'not valid YAML'],
    ['asyncapi: 3.0.0\nchannels: [a]', 2, '#/channels must be a mapping'],
    ['asyncapi: 3.0.0\noperatons: {}', 2, 'Did you mean "operations"?'],
    ['asyncapi: 2.6.0', 1, '#/channels is missing.'],
    [
      three('publish: {}'),
      4,
      '#/channels/a/publish belongs to AsyncAPI 2, but this document is of version 3.',
    ],
    [three('address: [a]'), 4, '#/channels/a/address must be text'],
    [three('address: a', 'action: publish'), 7, 'must be "send" or "receive", not "publish"'],
    [three('address: a', 'action: send'), 6, '#/operations/it/channel is missing.'],
    [three('address: a', "action: send\n    channel: { $ref: '#/channels/b' }"), 8, '#/channels has no "b"'],
    [
      `${three('messages: { m: {} }')}    messages:\n      - payload: {}`,
      10,
      "one of its channel's messages, which are: m.",
    ],
    [
      `${three('address: a')}    traits:\n      - bindings:\n          mqtt: { qos: 3 }`,
      11,
      'must be 0 or 1 or 2, not 3',
    ],
    [three('bindings: { amqp: { is: exchange } }'), 4, 'must be "routingKey" or "queue"'],
    [message('paylod: { type: string }'), 6, 'Did you mean "payload"?'],
    [
      message('payload:\n          properties:\n            a: { type: text }'),
      8,
      'payload/properties/a/type is not valid in a JSON Schema',
    ],
    [message('payload:\n          required: true'), 7, 'it must be array'],
    [message('payload: string'), 6, 'must be a mapping'],
    [message(`schemaFormat: ${AVRO}`), 6, 'belongs to AsyncAPI 2'],
    [message('correlationId: { location: header.id }'), 6, 'must be an expression such as'],
    [message('correlationId: {}'), 6, 'needs a "location"'],
    [message(`headers: { schemaFormat: '${AVRO}', schema: string }`), 6, 'is not supported here'],
    [
      message(`payload: { schemaFormat: '${AVRO}', schema: text }`),
      6,
      'is not valid Avro: undefined type name: text',
    ],
    [message("payload: { $ref: '#/channels/a/messages/m/payload' }"), 6, 'go round in a circle'],
    [message("payload: { $ref: 'https://schemas.example.com/a.json' }"), 6, 'allowImportsFrom'],
    [two('publish: { operationId: x }\n    subscribe: { operationId: x }'), 5, 'Each must have its own.'],
    [
      two("publish:\n      message: { oneOf: [{ $ref: '#/channels/a/publish/message' }] }"),
      5,
      'its own alternatives',
    ],
    [two('address: b'), 4, 'belongs to AsyncAPI 3'],
  ])('%#: line $1', async (document, line, problem) => {
    const file = save(document);
    const error: unknown = await loadContract(file).catch((thrown: unknown) => thrown);

    expect(error).toBeInstanceOf(ContractError);
    expect(error).toMatchObject({ file, line, message: expect.stringContaining(problem) });
  });

  test('for a reference to an empty file', async () => {
    const loading = loadContract(save(message('payload: { $ref: a.yaml }'), { 'a.yaml': '' }));

    await expect(loading).rejects.toThrow(/events.yaml:6: .*"a.yaml", which is empty/);
  });

  test.each([
    ['a.yaml', 'type: object\nproperties:\n  id:\n    minimum: low', 4],
    [
      'a.avsc',
      '{"type": "record", "name": "A", "fields": [\n{"name": "a", "type": "int"},\n{"name": "b", "type": ["null", "Gone"]}]}',
      3,
    ],
    [
      'a.avsc',
      '{"type": "record", "name": "A", "fields": [\n{"name": "a", "type": "int", "default": "x"}]}',
      2,
    ],
  ])('in the imported %s', async (name, text, line) => {
    const loading = loadContract(save(message(`payload: { $ref: ${name} }`), { [name]: text }));

    await expect(loading).rejects.toMatchObject({ file: expect.stringContaining(name), line });
  });
});
