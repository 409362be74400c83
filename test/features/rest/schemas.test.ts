import { Ajv2020 } from 'ajv/dist/2020';
import addFormats from 'ajv-formats';
import { loadContract, MockResponse, RSClient, RSMock, type Operation } from 'choreo-rehearsal';
import fc from 'fast-check';
import { contractOf, echoContract, json, ref, SHELTER } from './rest-rig';

async function echoOf(schema: object, schemas = {}, rest = {}): Promise<Operation> {
  return (await echoContract(json(schema), { components: { schemas }, ...rest })).operation('echo');
}

const needs = (name: string, type = 'string'): object => ({
  type: 'object',
  required: [name],
  properties: { [name]: { type } },
});

const SCHEMAS = {
  Tree: {
    type: 'object',
    required: ['children'],
    properties: { children: { type: 'array', items: ref('Tree') } },
  },
  Chain: {
    type: 'object',
    required: ['next'],
    properties: { next: { oneOf: [ref('Chain'), { type: 'null' }] } },
  },
};

describe.each<[string, object]>([
  ['a cycle through an array', ref('Tree')],
  ['a cycle through oneOf', ref('Chain')],
  ['allOf', { allOf: [needs('a'), needs('b', 'integer'), { properties: { a: { maxLength: 2 } } }] }],
  [
    'an overlapping oneOf',
    {
      oneOf: [
        { type: 'integer', multipleOf: 2 },
        { type: 'integer', multipleOf: 3 },
      ],
    },
  ],
  [
    'oneOf over required',
    { type: 'object', properties: { a: {}, b: {} }, oneOf: [{ required: ['a'] }, { required: ['b'] }] },
  ],
  ['anyOf', { anyOf: [needs('a'), { type: 'boolean' }] }],
  ['not', { type: 'integer', minimum: 1, maximum: 3, not: { const: 2 } }],
  ['if', { ...needs('a', 'boolean'), if: { properties: { a: { const: true } } }, then: { required: ['b'] } }],
  [
    'a tuple',
    { type: 'array', prefixItems: [{ type: 'string' }, { type: 'integer' }], items: false, minItems: 2 },
  ],
  ['a set', { type: 'array', items: { enum: [1, 'a', null] }, uniqueItems: true, minItems: 3 }],
  ['a dictionary', { type: 'object', additionalProperties: { type: 'integer' }, minProperties: 2 }],
  [
    'named keys',
    { type: 'object', patternProperties: { '^x-': { type: 'integer' } }, additionalProperties: false },
  ],
  ['a forbidden field', { type: 'object', properties: { a: false, b: { type: 'string' } } }],
  ['a pattern', { type: 'string', pattern: '^[A-Z]{2}\\d{3,}$', maxLength: 6 }],
  ['bounds', { type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 0.5 }],
  ['a wrong example', { type: 'integer', examples: ['one'] }],
  ...[
    'date',
    'date-time',
    'time',
    'duration',
    'uuid',
    'email',
    'uri',
    'hostname',
    'ipv4',
    'ipv6',
    'byte',
  ].map((format): [string, object] => [format, { type: 'string', format }]),
])('%s', (_, schema) => {
  test('gives values that plain ajv accepts, and is judged as ajv judges it', async () => {
    const echo = await echoOf(schema, SCHEMAS);
    const accepts = addFormats(new Ajv2020({ strict: false })).compile({
      ...schema,
      components: { schemas: SCHEMAS },
    });
    const samples = [1, 2, 3].map((seed) => echo.sample('response', { seed }));
    const values = [...samples, ...fc.sample(echo.arbitrary('response'), { seed: 1, numRuns: 25 })];
    const isValid = (value: unknown): boolean => echo.validate('response', value).length === 0;
    const others = fc.sample(fc.jsonValue({ maxDepth: 2 }), { seed: 1, numRuns: 40 });

    expect(values.filter((value) => !accepts(value) || !isValid(value))).toEqual([]);
    expect(others.filter((value) => accepts(value) !== isValid(value))).toEqual([]);
  });
});

describe('a discriminator', () => {
  const discriminator = { propertyName: 'kind', mapping: { cat: '#/components/schemas/Cat', dog: 'Dog' } };
  const heirs = {
    Cat: { allOf: [ref('Pet'), needs('lives', 'integer')] },
    Dog: { allOf: [ref('Pet'), needs('breed')] },
  };

  test.each([
    ['beside oneOf', { oneOf: [ref('Cat'), ref('Dog')], discriminator }, needs('kind')],
    ['on a parent', ref('Pet'), { ...needs('kind'), discriminator }],
  ])('%s picks the schema', async (_, schema, Pet) => {
    const echo = await echoOf(schema, { Pet, ...heirs });
    const kinds = fc
      .sample(echo.arbitrary('response'), { seed: 1, numRuns: 30 })
      .map((pet) => (pet as { kind: string }).kind);

    expect(kinds).toEqual(expect.arrayContaining(['cat', 'dog']));
    expect(echo.validate('response', { kind: 'cat', lives: 9, breed: 'x' })).toEqual([]);
    expect(echo.validate('response', { kind: 'dog', lives: 9 })).toEqual([
      { path: 'breed', message: 'is required, but missing' },
    ]);
    expect(echo.validate('response', { kind: 'cot' })[0]?.message).toContain('Did you mean "cat"?');
  });

  test('names an heir that is sampled by itself', async () => {
    const echo = await echoOf(ref('Dog'), { Pet: { ...needs('kind'), discriminator }, ...heirs });
    expect(echo.sample('response')).toMatchObject({ kind: 'dog' });
  });
});

test('a oneOf of objects that nothing tells apart takes a value of either, but not of both', async () => {
  const echo = await echoOf({
    oneOf: ['barks', 'hunts'].map((name) => ({ properties: { [name]: { type: 'boolean' } } })),
  });
  const values = [echo.sample('response'), { barks: true }, { barks: true, hunts: true }];
  expect(values.map((value) => echo.validate('response', value).length)).toEqual([0, 0, 1]);
});

test('OpenAPI 3.0 has nullable and boolean exclusive bounds', async () => {
  const echo = await echoOf(
    { type: 'integer', nullable: true, minimum: 0, exclusiveMinimum: true },
    {},
    { openapi: '3.0.3' },
  );
  expect([null, 0, 1].map((value) => echo.validate('response', value).length)).toEqual([0, 1, 0]);
});

test('read-only fields are only in replies, and write-only ones only in requests', async () => {
  const properties = { id: { type: 'integer', readOnly: true }, pin: { type: 'string', writeOnly: true } };
  const echo = await echoOf({ required: ['id', 'pin'], properties, example: { id: 1, pin: 'p' } });

  expect(echo.sample('request')).toEqual({ path: {}, query: {}, headers: {}, body: { pin: 'p' } });
  expect(echo.sample('response')).toEqual({ id: 1 });
  expect(echo.validate('response', { id: 1, pin: 'p' })).toEqual([
    { path: 'pin', message: 'is write-only, so a reply may not hold it' },
  ]);
});

describe('samples prefer examples', () => {
  test('seed by seed', async () => {
    const getPet = (await loadContract(SHELTER)).operation('getPet');
    expect([1, 2, 3].map((seed) => getPet.sample('response', { seed }))).toMatchObject([
      { name: 'Tom' },
      { name: 'Rex' },
      { name: 'Tom' },
    ]);
  });

  test.each([
    ['of the media type', { 'application/json': { schema: needs('a'), example: { a: 'x' } } }],
    ['of a field', json({ required: ['a'], properties: { a: { type: 'string', example: 'x' } } })],
    ['written as JSON text', { 'application/json': { schema: needs('a'), example: '{"a": "x"}' } }],
    ['written as XML text', { 'application/xml': { schema: needs('a'), example: '<r><a>x</a></r>' } }],
    [
      'that are valid',
      {
        'application/json': {
          schema: needs('a'),
          examples: { bad: { value: {} }, good: { value: { a: 'x' } } },
        },
      },
    ],
    ['with no schema', { 'application/json': { example: { a: 'x' } } }],
  ])('%s', async (_, content) => {
    const echo = (await echoContract(content)).operation('echo');
    expect([echo.sample('request'), echo.sample('response')]).toMatchObject([
      { body: { a: 'x' } },
      { a: 'x' },
    ]);
  });

  test("of Swagger's responses and parameters", async () => {
    const responses = { 200: { schema: needs('a'), examples: { 'application/json': { a: 'x' } } } };
    const parameters = [{ name: 'id', in: 'path', type: 'string', 'x-example': 12 }];
    const [get] = (await contractOf({ '/{id}': { get: { parameters, responses } } }, { swagger: '2.0' }))
      .operations;
    expect([get?.sample('request'), get?.sample('response')]).toMatchObject([
      { path: { id: '12' } },
      { a: 'x' },
    ]);
  });
});

test.each([
  ...['application/json', 'application/xml', 'application/x-www-form-urlencoded', 'multipart/form-data'],
])('generated values travel unchanged as %s', async (type) => {
  const properties = {
    text: { type: 'string' },
    maybe: { type: ['integer', 'null'], format: 'int64' },
    list: { type: 'array', items: { type: 'number' } },
    inner: needs('a', 'boolean'),
  };
  const contract = await echoContract({ [type]: { schema: { required: ['text', 'list'], properties } } });
  await using mock = await new RSMock('api', contract).start();
  mock.returnFor(
    'echo',
    new MockResponse().replyWith((request) => request.value),
  );
  const client = new RSClient(contract, { endpoint: mock.url });

  for (const request of fc.sample(contract.operation('echo').arbitrary('request'), {
    seed: 1,
    numRuns: 40,
  })) {
    expect((await client.request('echo', request)).body.value).toEqual((request as { body: unknown }).body);
  }
  mock.verify();
});

test.each([
  'application/xml',
  'application/x-www-form-urlencoded',
  'multipart/form-data',
  'text/html',
  'image/png',
  '*/*',
])('%s with no schema can be sampled', async (type) => {
  const contract = await echoContract({ [type]: {} });
  const echo = contract.operation('echo');
  await using mock = await new RSMock('api', contract, { fallback: 'sample' }).start();
  const { body } = await new RSClient(contract, { endpoint: mock.url }).request(
    'echo',
    echo.sample('request'),
  );

  expect(body.value).toEqual(echo.sample('response'));
  expect(mock.trace.messages.flatMap(({ violations }) => violations)).toEqual([]);
});
