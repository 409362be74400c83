import { readFileSync } from 'node:fs';
import { ContractError, LimitError, loadContract, RSClient, RSMock, type Contract } from 'choreo-rehearsal';
import { parse, stringify } from 'yaml';
import { contractOf, saved, serve, SHELTER } from './rest-rig';

const withSchema = (schema: string): string => `openapi: 3.0.3
paths:
  /a:
    get:
      responses:
        200:
          content:
            application/json:
              schema: ${schema}
`;

const FILES = {
  'api.yaml': "openapi: 3.0.3\npaths:\n  /a: { $ref: 'paths/a b.yaml' }\n",
  'paths/a b.yaml': `get:
  responses:
    200: { content: { application/json: { schema: { $ref: '../model.json#/Owner' } } } }`,
  'model.json': {
    Owner: { required: ['pets'], properties: { pets: { type: 'array', items: { $ref: 'pet.yaml' } } } },
    Unused: { $ref: 'missing.yaml' },
  },
  'pet.yaml':
    "{ required: [name], properties: { name: { type: string }, owner: { $ref: 'model.json#/Owner' } } }",
};

const NESTED_FAULT = [{ path: 'pets[0].owner.pets[0].name', message: 'is required, but missing' }];
const judge = ({ operations }: Contract): unknown =>
  operations[0]?.validate('response', { pets: [{ name: 'a', owner: { pets: [{}] } }] });

test('references cross files and go round in cycles', async () => {
  expect(judge(await loadContract(saved(FILES)))).toEqual(NESTED_FAULT);
});

test('a mock publishes all the files, pointing at itself', async () => {
  await using mock = await new RSMock('api', saved(FILES), { fallback: 'sample' }).start();
  expect(judge(await loadContract(mock.contractUrl))).toEqual(NESTED_FAULT);
  expect((await new RSClient(mock.contractUrl).request('GET /a')).status).toBe(200);
});

test('a published Swagger document points at the mock too', async () => {
  const paths = { '/a': { get: { schemes: ['https'], responses: { 204: {} } } } };
  const contract = await contractOf(paths, { swagger: 2, host: 'shelter.example', basePath: '/v1' });
  await using mock = await new RSMock('api', contract, { fallback: 'sample' }).start();
  expect((await new RSClient(mock.contractUrl).request('GET /a')).status).toBe(204);
});

test.each([
  [
    "{ $ref: '#/components/schemas/Pte' }",
    /api\.yaml:9: the reference "#\/components\/schemas\/Pte" at #\/paths\/~1a\/get\/responses\/200\/content\/application~1json\/schema is broken: .*Did you mean "Pet"\?/,
  ],
  [
    "{ $ref: 'modle.yaml#/Pet' }",
    /api\.yaml:9: the reference "modle.yaml#\/Pet" at #\/paths.*no such file.*Did you mean "model.yaml"/,
  ],
  ["{ $ref: 'model.yaml#/Cat' }", /api\.yaml:9: .* in .*model\.yaml, # has no "Cat"/],
  ["{ $ref: 'model.yaml#/Pet' }", /model\.yaml:2: the reference "#\/Gone" at #\/Pet\/items is broken/],
  ["{ $ref: 'model.yaml#/Loop' }", /go round in a circle/],
  ["{ $ref: 'http://127.0.0.1:1/pet.yaml' }", /api\.yaml:9: .*allowImportsFrom/],
])('a broken reference names its file and pointer: %s', async (schema, message) => {
  const file = saved({
    'api.yaml': `${withSchema(schema)}components: { schemas: { Pet: {} } }`,
    'model.yaml': "Pet:\n  items: { $ref: '#/Gone' }\nLoop: { $ref: '#/Loop' }",
  });
  await expect(loadContract(file)).rejects.toThrow(ContractError);
  await expect(loadContract(file)).rejects.toThrow(message);
});

test.each([
  ['name: x', 'has no "openapi" or "swagger" field'],
  ['// Pets\n{"openapi": "3.0.0"}', 'A comment starts with #'],
  ['```yaml\nopenapi: 3.0.0\n```', 'Remove the Markdown fence'],
  ['openapi:\u00A03.0.0\npaths: {}', 'no-break space'],
  ['openapi: 3.0.0\ntags: [GET /pets/{id}]', 'Put quotes around'],
  ['openapi: 4.0.0', ':1: "openapi: 4.0.0" is not supported'],
  ['{"openapi": "3.0.0",\n "paths": {]}', ':2: this is not valid YAML or JSON'],
  ['openapi: 3.0.0\npaths: []', ':2: #/paths must be an object'],
  ['openapi: 3.0.0\npaths:\n  pets: {}', ':3: #/paths/pets is a path, so it must start with "/"'],
  ['openapi: 3.0.0\npaths:\n  /a:\n    GET: {}', ':4: #/paths/~1a/GET must be in lower case'],
  [
    'openapi: 3.0.0\npaths:\n  /a:\n    get:\n      parameters: [{ name: a, in: qery }]',
    'Did you mean "query"?',
  ],
  [
    'openapi: 3.0.0\npaths:\n  /a:\n    get:\n      responses: { ok: {} }',
    ':5: #/paths/~1a/get/responses/ok is not a status',
  ],
])('a bad document is refused: %j', async (text, message) => {
  await expect(loadContract(saved({ 'api.yaml': text }))).rejects.toThrow(message);
});

test('$ref in an example is data', async () => {
  const { operations } = await loadContract(
    saved({ 'api.yaml': withSchema('{ type: object, example: { $ref: nowhere } }') }),
  );
  expect(operations[0]?.sample('response')).toEqual({ $ref: 'nowhere' });
});

test('a bound too big for a double is exact', async () => {
  const { operations } = await loadContract(
    saved({ 'api.yaml': withSchema('{ type: integer, maximum: 9007199254740993 }') }),
  );
  const faults = (value: bigint): number | undefined => operations[0]?.validate('response', value).length;
  expect([faults(9007199254740993n), faults(9007199254740994n)]).toEqual([0, 1]);
});

test('a quoted count and a capitalised type still constrain', async () => {
  const { operations } = await loadContract(
    saved({ 'api.yaml': withSchema("{ type: String, maxLength: '2' }") }),
  );
  expect(['ab', 'abc', 1].map((value) => operations[0]?.validate('response', value).length)).toEqual([
    0, 1, 1,
  ]);
});

test('limits bound imports and nesting', async () => {
  await expect(loadContract(saved(FILES), { limits: { maxImports: 1 } })).rejects.toThrow(LimitError);
  await expect(loadContract(SHELTER, { limits: { maxDepth: 4 } })).rejects.toThrow('Raise limits.maxDepth');
});

test('a contract from a URL resolves its server against it, and may not import a file', async () => {
  const local = saved({ 'pet.yaml': 'type: string' });
  await using server = await serve(({ url }, response) => {
    const servers = 'servers: [{ url: "/{base}", variables: { base: { default: v2 } } }]';
    if (url === '/good.yaml') response.end(withSchema('{}') + servers);
    else response.end(url === '/bad.yaml' ? withSchema(`{ $ref: 'file://${local}' }`) : url);
  });
  expect((await new RSClient(`${server.url}/good.yaml`).request('GET /a')).body.value).toBe('/v2/a');
  await expect(loadContract(`${server.url}/bad.yaml`)).rejects.toThrow('may not import');
});

describe('a document gives the same result', () => {
  const text = readFileSync(SHELTER, 'utf8');
  const value = parse(text) as object;
  const summary = async (file: string): Promise<unknown> =>
    Object.fromEntries(
      (await loadContract(file)).operations.map((one) => [
        one.name,
        [one.faults, one.sample('request'), one.sample('response')],
      ]),
    );

  test.each([
    ['as JSON', JSON.stringify(value)],
    ['as JSON with tabs and a byte order mark', `\uFEFF${JSON.stringify(value, null, '\t')}`],
    ['with CRLF', text.replaceAll('\n', '\r\n')],
    ['as UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['with bare statuses and version', text.replace(/'(\d{3})'/g, '$1').replace('3.1.0', '3.1')],
    ['with a comment and document markers', `# Shelter\n---\n${text}...\n`],
    ['in flow style', stringify(value, { collectionStyle: 'flow' })],
    ['with sorted keys', stringify(value, { sortMapEntries: true })],
  ])('%s', async (_, content) => {
    expect(await summary(saved({ 'api.txt': content }))).toEqual(await summary(SHELTER));
  });
});
