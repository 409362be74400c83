import { listed, useSchemas } from './schema-rig';
import { element, orderOf, orderXml, restriction, schemaFile, simpleType } from './schema-text';

const load = useSchemas();
const SCHEMA = schemaFile(
  `\n${simpleType(restriction('string', { enumeration: 'café' }), 'name="Drink"')}\n${orderOf(element('größe', 'a:Drink'))}`,
);
const declared = (encoding: string): string => `<?xml version="1.0" encoding="${encoding}"?>\n${SCHEMA}`;

test.each([
  ['with a byte order mark', `\uFEFF${declared('UTF-8')}`],
  ['as UTF-16', Buffer.from(`\uFEFF${declared('UTF-16')}`, 'utf16le')],
  ['as Latin-1', Buffer.from(declared('ISO-8859-1'), 'latin1')],
  ['with CRLF, also inside tags', SCHEMA.replace(/\n| (?=name=)/g, '\r\n')],
  [
    'with comments and annotations',
    SCHEMA.replace(
      /<xs:(sequence|restriction)[^>]*>/g,
      '$&<!-- <xs:any/> --><xs:annotation><xs:appinfo><xs:element name="no"/></xs:appinfo></xs:annotation>',
    ),
  ],
  ['with XML Schema as the default namespace', SCHEMA.replaceAll('xs:', '').replace('xmlns:xs', 'xmlns')],
  ['with its own namespace as the default', SCHEMA.replace('a:Drink', 'Drink').replace('xmlns:a', 'xmlns')],
])('a schema means the same %s', async (_, content) => {
  const subject = await load({
    schema: '<xs:include schemaLocation="my%20types/the saved.xsd"/>',
    files: { 'my types/the saved.xsd': content },
  });
  expect(subject.operation.sample('request')).toEqual({ größe: 'café' });
  expect(listed((await subject.receive(orderXml('<größe>café</größe>'))).violations)).toEqual([]);
});
