import { Item, RSClient, type Operation } from 'choreo-rehearsal';
import { echoContract, json, recorder, ref } from './rest-rig';

async function echoOf(schema: object, schemas = {}): Promise<Operation> {
  return (await echoContract(json(schema), { components: { schemas } })).operation('echo');
}

function expectVerdicts(echo: Operation, valid: readonly unknown[], invalid: readonly unknown[]): void {
  const isValid = (body: unknown): boolean => echo.validate('request', { body }).length === 0;
  expect([...valid, ...invalid].filter(isValid)).toEqual(valid);
  for (const seed of [1, 2, 3])
    expect(echo.validate('request', echo.sample('request', { seed }))).toEqual([]);
}

test.each<[string, string[], string[]]>([
  ['(?i)^[a-cé]+x$', ['aBÉX'], ['adx']],
  ['^a(?i:b)c$', ['aBc'], ['aBC', 'Abc']],
  ['(?i)^[^a](?-i)b$', ['Bb'], ['Ab', 'bB']],
  ['(?s)^a.b$', ['a\nb'], ['ab']],
  ['(?m)^a$', ['b\na\nc'], ['ba']],
  ['(?x) ^ a \\d + # digits\n $', ['a12'], ['a 1']],
  ['\\A\\d{2}\\z', ['12'], ['123', '12\n', 'A12z']],
  ['\\A\\d\\Z', ['1', '1\n'], ['12']],
  ['^[[:alpha:]][[:digit:][:punct:]]{,2}$', ['a', 'a1$'], ['1', 'aa', 'a111']],
  ['^\\p{Alnum}\\p{XDigit}\\P{Space}\\p{IsLatin}\\pN$', ['zF-é1'], ['zG-é1', 'zF é1', 'zF-Ж1']],
  ['^[\\p{L}\\p{Z}\\_\\-\\:]+$', ['é _:'], ['1']],
  ['^[\\p{L}[\\]]+[a-c]$', ['[é]a'], ['1a']],
  ['^[\\p{Print}&&[^|:/]]+$', ['a b'], ['a|b', '\t']],
  ['^[a-z-[aeiou]]+$', ['xyz'], ['abc']],
  ['\\A[a-c[0-3]]+\\z', ['a1'], ['[', 'd']],
  ['^\\d++[a-z]*+$', ['12ab'], ['ab']],
  ['^(?:a*+a|b)$', ['b'], ['aa']],
  ['^(?>ab|a)b(c)\\1$', ['abbcc'], ['abcc', 'abbc']],
  ['^(?P<d>\\d)-(?P=d)(?#twice)$', ['1-1'], ['1-2']],
  ['^\\Q1.+\\E\\x{41}\\h$', ['1.+A '], ['11A ', '1.+Az']],
])('the pattern %j, of another language, is checked and sampled', async (pattern, valid, invalid) => {
  expectVerdicts(await echoOf({ type: 'string', pattern }), valid, invalid);
});

test.each<[object, unknown[], unknown[]]>([
  [{ type: 'strng' }, ['a'], [1]],
  [{ type: ['interger', 'null'] }, [1, null], ['a']],
  [{ type: 'bool' }, [true], ['true']],
  [{ type: 'string', format: 'emial' }, ['a@example.com'], ['a']],
  [{ type: 'string', format: 'UUID' }, ['123e4567-e89b-42d3-a456-426614174000'], ['a']],
  [{ type: 'string', format: 'datetime' }, ['2030-01-31T09:30:00Z', '2030-01-31T09:30:00'], ['soon']],
  [{ type: 'integer', format: 'int32 ' }, [1], [2 ** 31]],
  [{ type: 'integer', format: 'uint8' }, [255], [-1, 256]],
  ...['iri', 'iri-reference', 'uid', 'data', 'emails'].map((format): [object, unknown[], unknown[]] => [
    { type: 'string', format },
    ['ü ü'],
    [],
  ]),
])('%j is read as it was meant', async (schema, valid, invalid) => {
  expectVerdicts(await echoOf(schema), valid, invalid);
});

describe('$dynamicRef', () => {
  const pageOf = (type: string): object => ({
    ...ref('Page'),
    $defs: { item: { $dynamicAnchor: 'item', type } },
  });
  const SCHEMAS = {
    Names: { $id: 'https://example.com/names', ...pageOf('string') },
    Counts: { $id: 'https://example.com/counts', ...pageOf('integer') },
    Page: {
      $id: 'https://example.com/page',
      type: 'array',
      items: { $dynamicRef: '#item' },
      $defs: { item: { $dynamicAnchor: 'item' } },
    },
    StrictTree: {
      $id: 'https://example.com/strict',
      $dynamicAnchor: 'node',
      ...ref('Tree'),
      required: ['name'],
    },
    Tree: {
      $id: 'https://example.com/tree',
      $dynamicAnchor: 'node',
      type: 'object',
      properties: { name: { type: 'string' }, next: { $dynamicRef: '#node' } },
    },
  };

  test('leads to the anchor of the schema that it was reached through', async () => {
    const properties = { names: ref('Names'), counts: ref('Counts'), any: ref('Page') };
    const echo = await echoOf({ type: 'object', properties }, SCHEMAS);
    expectVerdicts(echo, [{ names: ['a'], counts: [1], any: [true] }], [{ names: [1] }, { counts: ['a'] }]);
  });

  test('extends a recursive schema at every depth', async () => {
    const deep = { name: 'a', next: { name: 'b', next: {} } };
    expectVerdicts(await echoOf(ref('StrictTree'), SCHEMAS), [{ name: 'a', next: { name: 'b' } }], [deep]);
    expectVerdicts(await echoOf(ref('Tree'), SCHEMAS), [deep], [{ next: { name: 1 } }]);
  });
});

describe('an XML namespace that the schema states', () => {
  const schema = {
    type: 'object',
    xml: { name: 'pet', namespace: 'urn:pets' },
    properties: {
      id: { type: 'integer', xml: { attribute: true, namespace: 'urn:ids', prefix: 'i' } },
      name: { type: 'string' },
      tags: { type: 'array', items: { type: 'string', xml: { name: 'tag', namespace: 'urn:tags' } } },
    },
  };

  test.each([
    [
      '<p:pet xmlns:p="urn:pets" xmlns:x="urn:ids" x:id="1"><name>Tom</name><tag xmlns="urn:tags">a</tag></p:pet>',
      [],
    ],
    ['<pet xmlns="urn:pets"><name>Tom</name></pet>', []],
    ['<pet/>', ['body: is in no namespace, but belongs in the namespace urn:pets']],
    [
      '<pet xmlns="urn:pets" id="1"><tag>a</tag></pet>',
      [
        'body.id: is in no namespace, but belongs in the namespace urn:ids',
        'body.tags[0]: is in the namespace urn:pets, but belongs in the namespace urn:tags',
      ],
    ],
  ])('is checked in %s', async (xml, expected) => {
    const contract = await echoContract({ 'application/xml': { schema } });
    await using server = await recorder(200, 'application/xml', xml);
    const client = new RSClient(contract, { endpoint: server.url });
    await client.request('echo', contract.operation('echo').sample('request') as object);

    const sent = contract.operation('echo').validate('request', { body: Item.fromXml(xml) });
    for (const violations of [sent, client.trace.messages[1]?.violations ?? []])
      expect(violations.map(({ path, message }) => `${path}: ${message}`)).toEqual(expected);
  });
});
