import fc from 'fast-check';
import { loadContract, MockResponse, WSClient, WSMock } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { saved } from '../rest/rest-rig';
import { elementPart, smallWsdl } from '../../support/small-wsdl';
import { ID_REFERENCES, identity, IDENTITIES, scope } from './cases/identities';
import { listed, useSchemas } from './schema-rig';
import { attribute, complexType, element, MANY } from './schema-text';

const load = useSchemas();

async function contractWith(schema: string): ReturnType<typeof loadContract> {
  const operations = [{ name: 'echo', input: elementPart('order'), output: elementPart('order') }];
  return loadContract(saved({ 'a.wsdl': smallWsdl({ schema, operations }) }));
}

test.each([...IDENTITIES, ...ID_REFERENCES])('what is generated keeps to $name', async (construct) => {
  const { operation } = await load(construct);
  const samples = Array.from({ length: 15 }, (_, seed) => operation.sample('request', { seed }));
  const values = [...samples, ...fc.sample(operation.arbitrary('request'), { seed: 1, numRuns: 25 })];
  expect(values.flatMap((value) => listed(operation.validate('request', value)))).toEqual([]);
});

test.each([
  [identity('unique', 'once', 'a:v[1]', '.'), '"a:v[1]" is not a path that a <selector> may have.'],
  [identity('unique', 'once', 'z:v', '.'), 'the prefix "z" in "z:v" is not declared.'],
  [identity('key', 'once', 'a:v', '.') + identity('keyref onec', 'r', 'a:v', '.'), 'Did you mean "once"?'],
])('a constraint that could check nothing is refused: %s', async (constraint, problem) => {
  const { operation } = await load({ schema: scope('order', [element('v', 'int', MANY)], [constraint]) });
  expect(() => operation.validate('request', {})).toThrow(problem);
});

test('a long message is checked to its end', async () => {
  const { operation } = await load({
    schema: scope(
      'order',
      [element('v', 'int', MANY), element('r', 'int', MANY)],
      [identity('key', 'once', './/a:v', '.'), identity('keyref once', 'all', 'a:r', '.')],
    ),
  });
  const v = Array.from({ length: 30_000 }, (_, index) => index);
  expect(operation.validate('request', { v, r: [...v, -1] })).toMatchObject([{ path: 'r[30000]' }]);
});

describe('an IDREF', () => {
  const schema =
    scope(
      'order',
      [element('item', complexType(attribute('id', 'ID', 'use="required"')), MANY), element('best', 'IDREF')],
      [],
    ) + element('mark', complexType([attribute('id', 'ID'), attribute('of', 'IDREF')]));

  test('that a stub leaves out is completed with an ID that it gives', async () => {
    await using mock = await new WSMock('shop', await contractWith(schema)).start();
    mock.returnFor('echo', new MockResponse().replyWithPartial({ item: [{ '@id': 'mine' }] }));
    const reply = await new WSClient(mock.wsdlUrl).request('echo', { item: [{ '@id': 'a' }], best: 'a' });
    expect(reply.value).toEqual({ item: [{ '@id': 'mine' }], best: 'mine' });
  });

  test('may lead from a header to the body, and back', async () => {
    await using mock = await new WSMock('shop', await contractWith(schema), { fallback: 'sample' }).start();
    const send = (of: string): Promise<unknown> =>
      new WSClient(mock.wsdlUrl, { soapHeaders: { '{urn:a}mark': { '@id': 'h', '@of': of } } }).request(
        'echo',
        { item: [{ '@id': 'a' }], best: 'h' },
      );
    await send('a');
    expect(mock.trace).toBeValid();
    await expect(send('b')).rejects.toThrow('refers to the ID "b"');
  });
});
