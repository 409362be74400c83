import {
  all,
  attribute,
  complexType,
  element,
  extension,
  MANY,
  OPTIONAL,
  order,
  orderOf,
  restriction,
  schemaFile,
  sequence,
  simpleType,
} from '../schema-text';
import type { Construct } from './construct';

const IMPORT_B = '<xs:import namespace="urn:b" schemaLocation="b.xsd"/>';

export const DOCUMENTS: readonly Construct[] = [
  {
    name: 'an import whose elements are unqualified',
    schema:
      IMPORT_B +
      orderOf(
        element('line', 'b:Line'),
        '<xs:element ref="b:note"/>',
        element('local', 'int', 'form="unqualified"'),
      ),
    files: {
      'b.xsd': schemaFile(
        complexType(sequence([element('sku'), element('size', 'int', 'form="qualified"')]), 'name="Line"') +
          element('note'),
        'urn:b',
        'unqualified',
      ),
    },
    both: [
      [
        { line: { sku: 'x', size: 1 }, note: 'n', local: 2 },
        '<line><sku xmlns="">x</sku><b:size>1</b:size></line><b:note>n</b:note><local xmlns="">2</local>',
      ],
    ],
  },
  {
    name: 'cyclic imports and includes, through folders',
    schema: `<xs:import namespace="urn:b" schemaLocation="sub/b.xsd"/><xs:include schemaLocation="more.xsd"/>${orderOf(element('b', 'b:B'))}`,
    files: {
      'more.xsd': schemaFile(
        `<xs:include schemaLocation="./main.xsd"/>${complexType(sequence(element('b', 'b:B', OPTIONAL)), 'name="A"')}`.replace(
          '<xs:include',
          '<xs:import namespace="urn:b" schemaLocation="sub/b.xsd"/><xs:include',
        ),
      ),
      'sub/b.xsd': schemaFile(
        `<xs:import namespace="urn:a" schemaLocation="../main.xsd"/>${complexType(sequence(element('a', 'a:A', OPTIONAL)), 'name="B"')}`,
        'urn:b',
      ),
    },
    both: [[{ b: { a: { b: {} } } }, '<b><b:a><b/></b:a></b>']],
  },
  {
    name: 'a chameleon, included into two namespaces',
    schema: `<xs:include schemaLocation="common.xsd"/>${IMPORT_B}${orderOf(element('ours', 'a:Box'), element('theirs', 'b:Box'))}`,
    files: {
      'b.xsd': schemaFile('<xs:include schemaLocation="common.xsd"/>', 'urn:b'),
      'common.xsd': schemaFile(
        complexType(sequence('<xs:element name="size" type="Size"/>'), 'name="Box"') +
          simpleType(restriction('int', { maxInclusive: 9 }), 'name="Size"'),
        '',
      ),
    },
    both: [
      [
        { ours: { size: 1 }, theirs: { size: 2 } },
        '<ours><size>1</size></ours><theirs><b:size>2</b:size></theirs>',
      ],
    ],
    refused: [[{ ours: { size: 1 }, theirs: { size: 10 } }, 'theirs.size: must be at most 9']],
  },
  {
    name: 'an import with no namespace',
    schema: `<xs:import schemaLocation="none.xsd"/>${orderOf('<xs:element ref="note"/>')}`,
    files: { 'none.xsd': schemaFile(element('note'), '') },
    both: [[{ note: 'x' }, '<note xmlns="">x</note>']],
  },
  {
    name: 'a redefinition',
    schema: `<xs:redefine schemaLocation="old.xsd">${complexType(extension('a:Line', sequence(element('size', 'int'))), 'name="Line"')}</xs:redefine>${element('order', 'a:Line')}`,
    files: { 'old.xsd': schemaFile(complexType(sequence(element('sku')), 'name="Line"')) },
    both: [[{ size: 1, sku: 'x' }, '<sku>x</sku><size>1</size>']],
  },
  {
    name: 'names that two namespaces share',
    schema:
      IMPORT_B +
      complexType('', 'name="Thing"') +
      order(
        sequence([element('id', 'a:Thing'), '<xs:element ref="b:id"/>']),
        attribute('key'),
        '<xs:attribute ref="b:key"/>',
      ),
    files: {
      'b.xsd': schemaFile(
        `<xs:import namespace="urn:a" schemaLocation="main.xsd"/>${element('id', 'int')}${attribute('key', 'int')}${complexType(extension('a:Thing', ''), 'name="Thing"')}`,
        'urn:b',
      ),
    },
    both: [
      [
        { id: { '@xsi:type': '{urn:b}Thing' }, '{urn:b}id': 2, '@key': 'k', '@{urn:b}key': 3 },
        ' key="k" b:key="3"><id xsi:type="b:Thing"/><b:id>2</b:id>',
      ],
    ],
  },
];

/** What generators emit, though a strict validator refuses it or would fetch something for it. */
export const SLOPPY_FORMS: readonly Construct[] = [
  {
    name: 'xml:lang, imported from the web',
    schema: `<xs:import namespace="http://www.w3.org/XML/1998/namespace" schemaLocation="http://standard.invalid/xml.xsd"/>${order('<xs:attribute ref="xml:lang"/>')}`,
    both: [[{ '@lang': 'pt-BR' }, ' xml:lang="pt-BR">']],
  },
  {
    name: 'references without their prefix',
    schema:
      complexType(sequence('<xs:element name="n" type="int"/>'), 'name="Line"') +
      '<xs:element name="order" type="Line"/>',
    both: [[{ n: 1 }, '<n>1</n>']],
  },
  {
    name: 'a definition given twice, and an element named as a type',
    schema: element('size', 'int') + element('size', 'int') + orderOf(element('n', 'a:size')),
    both: [[{ n: 1 }, '<n>1</n>']],
  },
  {
    name: 'elements with no compositor, and maxOccurs="*"',
    schema: order(element('a'), element('b', 'int', 'maxOccurs="*"')),
    both: [[{ a: 'x', b: [1, 2] }, '<a>x</a><b>1</b><b>2</b>']],
  },
  {
    name: 'an all that extends an all, and repeats an element',
    schema:
      complexType(all(element('a')), 'name="Base"') +
      order(extension('a:Base', all(element('b', 'int', MANY)))),
    both: [[{ a: 'x', b: [1, 2] }, '<a>x</a><b>1</b><b>2</b>']],
    read: [['<b>1</b><b>2</b><a>x</a>', { a: 'x', b: [1, 2] }]],
  },
  {
    name: 'an ambiguous content model',
    schema: orderOf(element('note', 'string', OPTIONAL), `<xs:any processContents="lax" ${MANY}/>`),
    both: [[{ note: 'x', '{urn:b}more': ['y'] }, '<note>x</note><b:more>y</b:more>']],
    refused: [[{ nite: 'x' }, 'nite: is not a field here. Did you mean "note"?']],
  },
  {
    name: 'a type from a namespace that nothing supplies',
    schema: `<xs:import namespace="urn:b"/>${orderOf(element('data', 'b:Unknown'))}`,
    both: [[{ data: { n: '1' } }, '<data><n xmlns="">1</n></data>']],
  },
  {
    name: "the types of .NET, of SOAP encoding and of XML Schema's drafts",
    schema: orderOf(
      element('id', 'ms:guid', 'xmlns:ms="http://microsoft.com/wsdl/types/"'),
      element('n', 'enc:int', 'xmlns:enc="http://schemas.xmlsoap.org/soap/encoding/"'),
      element('at', 'old:timeInstant', 'xmlns:old="http://www.w3.org/1999/XMLSchema"'),
    ),
    both: [
      [
        { id: '01234567-89ab-cdef-0123-456789abcdef', n: 1, at: '2030-01-01T00:00:00Z' },
        '<id>01234567-89ab-cdef-0123-456789abcdef</id><n>1</n><at>2030-01-01T00:00:00Z</at>',
      ],
    ],
  },
  {
    name: 'a .NET DataSet',
    schema: orderOf('<xs:element ref="xs:schema"/><xs:any/>'),
    both: [[{ schema: {}, '{urn:b}diffgram': 'x' }, '<xs:schema/><b:diffgram>x</b:diffgram>']],
  },
];
