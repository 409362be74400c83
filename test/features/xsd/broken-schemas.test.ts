import { ContractError } from 'choreo-rehearsal';
import { useSchemas } from './schema-rig';
import {
  complexType,
  element,
  extension,
  order,
  orderOf,
  restriction,
  schemaFile,
  sequence,
  simpleType,
} from './schema-text';

const load = useSchemas();
const ADDRESS = complexType('', 'name="Address"');

test.each([
  [
    'a misspelt type',
    orderOf(element('to', 'a:Adress')) + ADDRESS,
    'there is no type "Adress" in the namespace "urn:a". Did you mean "Address"?',
  ],
  ['a misspelt built-in type', orderOf(element('at', 'datetime')), 'Did you mean "dateTime"?'],
  [
    'a wrong prefix',
    orderOf(element('to', 'b:Address')) + ADDRESS,
    'There is one in the namespace "urn:a"; check the prefix.',
  ],
  ['an undeclared prefix', orderOf(element('to', 'z:Address')), 'the prefix of "z:Address" is not declared.'],
  [
    'a missing element',
    orderOf('<xs:element ref="a:ordr"/>'),
    'there is no element "ordr" in the namespace "urn:a". Did you mean "order"?',
  ],
  ['a missing group', order('<xs:group ref="a:None"/>'), 'there is no group "None"'],
  ['a missing attribute', order('<xs:attribute ref="a:none"/>'), 'there is no attribute "none"'],
  [
    'a type that extends itself',
    element('order', 'a:T') + complexType(extension('a:T', ''), 'name="T"'),
    'the complexType "T" is defined in terms of itself.',
  ],
  [
    'a group that holds itself',
    order('<xs:group ref="a:G"/>') + `<xs:group name="G">${sequence('<xs:group ref="a:G"/>')}</xs:group>`,
    'the group "G" is defined in terms of itself.',
  ],
  [
    'a malformed pattern',
    orderOf(element('v', simpleType(restriction('string', { pattern: '[a' })))),
    'the pattern "[a" is not a regular expression',
  ],
  [
    'a malformed count',
    orderOf(element('v', 'int', 'maxOccurs="many"')),
    'maxOccurs="many" on <element> must be a whole number.',
  ],
  [
    'an element with no name',
    orderOf('<xs:element type="xs:int"/>'),
    '<element> needs the attribute "name".',
  ],
  ['a missing include', '<xs:include schemaLocation="gone.xsd"/>', 'gone.xsd'],
])('%s is named, with its file and line', async (_, schema, problem) => {
  const use = async (): Promise<unknown> =>
    (await load({ schema: `\n\n${schema}` })).operation.sample('request');
  const error = await use().catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(ContractError);
  expect(String(error)).toContain(problem);
  expect(String(error)).toMatch(/main\.xsd(:|, line )3\b/);
});

test('an import that is no schema is named', async () => {
  const schemas = {
    schema: '<xs:import namespace="urn:b" schemaLocation="b.xsd"/>',
    files: { 'b.xsd': '<html/>' },
  };
  await expect(load(schemas)).rejects.toThrow(
    /b\.xsd.*expected an XML Schema, but the root element is <html>/,
  );
});

test('a broken type that no message uses does no harm', async () => {
  const files = {
    'b.xsd': schemaFile(complexType(sequence(element('x', 'b:Gone')), 'name="Unused"'), 'urn:b'),
  };
  const { operation } = await load({
    schema: `<xs:import namespace="urn:b" schemaLocation="b.xsd"/>${order()}`,
    files,
  });
  expect(operation.sample('request')).toEqual({});
});

test.each([
  ['content with no end', orderOf('<xs:element ref="a:order"/>'), 'Cannot generate a valid value for order'],
  [
    'facets that contradict',
    orderOf(element('v', simpleType(restriction('string', { pattern: 'a{5}', maxLength: 2 })))),
    'Cannot generate a valid value for v',
  ],
  [
    'an abstract type that nothing extends',
    orderOf(element('v', 'a:T')) + complexType('', 'name="T" abstract="true"'),
    'an abstract type that nothing extends',
  ],
])('a sample of %s is refused with its path', async (_, schema, problem) => {
  const { operation } = await load({ schema });
  expect(() => operation.sample('request')).toThrow(problem);
});
