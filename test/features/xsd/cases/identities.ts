import {
  attribute,
  complexType,
  element,
  extension,
  MANY,
  OPTIONAL,
  order,
  orderOf,
  restriction,
  sequence,
  simpleType,
} from '../schema-text';
import type { Construct } from './construct';

export function identity(tag: string, name: string, selector: string, ...fields: string[]): string {
  const [kind, refer] = tag.split(' ');
  const paths = fields.map((field) => `<xs:field xpath="${field}"/>`).join('');
  return `<xs:${kind} name="${name}"${refer ? ` refer="a:${refer}"` : ''}><xs:selector xpath="${selector}"/>${paths}</xs:${kind}>`;
}

/** An element with these children in sequence, and these identity constraints. */
export function scope(
  name: string,
  fields: readonly string[],
  identities: readonly string[],
  more = '',
): string {
  return element(name, complexType(sequence(fields)) + identities.join(''), more);
}

const REQUIRED = 'use="required"';
const SEVERAL = 'minOccurs="3" maxOccurs="9"';

function distinct(type: string, different: readonly unknown[], equal: readonly string[]): Construct {
  const xml = (texts: readonly unknown[]): string => texts.map((text) => `<v>${String(text)}</v>`).join('');
  return {
    name: `unique values of ${type}`,
    schema: scope('order', [element('v', type, MANY)], [identity('unique', 'once', 'a:v', '.')]),
    both: [[{ v: different }, xml(different)]],
    invalid: [[xml(equal), 'v[1]: has the same value as v[0], which the unique "once" forbids']],
  };
}

export const IDENTITIES: readonly Construct[] = [
  distinct('string', ['a', 'a ', '1', '01'], ['a', 'a']),
  distinct('token', ['a', 'A'], ['a b', ' a  b']),
  distinct('boolean', [true, false], ['1', 'true']),
  distinct(
    'decimal',
    [1, 10, '1.00000000000000000001'],
    ['1.00000000000000000001', '01.000000000000000000010'],
  ),
  distinct(
    'dateTime',
    ['2030-01-01T10:00:00Z', '2030-01-01T10:00:00.001Z'],
    ['2030-01-01T10:00:00Z', '2030-01-01T10:00:00.0+00:00'],
  ),
  distinct('duration', ['P1M', 'P30D'], ['P1D', 'PT24H']),
  {
    name: 'unique, over an optional attribute and within each parent',
    schema: orderOf(
      scope(
        'box',
        [element('item', complexType(attribute('n', 'int')), MANY)],
        [identity('unique', 'numbers', 'a:item', '@n')],
        MANY,
      ),
    ),
    both: [
      [
        { box: [{ item: [{ '@n': 1 }, {}, {}] }, { item: [{ '@n': 1 }] }] },
        '<box><item n="1"/><item/><item/></box><box><item n="1"/></box>',
      ],
    ],
    refused: [
      [
        { box: [{ item: [{ '@n': 1 }, { '@n': 1 }] }] },
        'box[0].item[1].@n: has the same value as box[0].item[0]',
      ],
    ],
    invalid: [
      [
        '<box/><box><item n="1"/><item n="01"/></box>',
        'box[1].item[1].@n: has the same value as box[1].item[0]',
      ],
    ],
  },
  {
    name: 'a key of two fields, and a keyref to it',
    schema: scope(
      'order',
      [
        element(
          'part',
          complexType([
            sequence(element('sku', 'string', OPTIONAL)),
            attribute('size', 'int', 'default="1"'),
          ]),
          SEVERAL,
        ),
        element(
          'use',
          complexType([attribute('sku', 'token', REQUIRED), attribute('size', 'long', REQUIRED)]),
          'maxOccurs="5"',
        ),
      ],
      [
        identity('keyref parts', 'uses', './a:use', '@sku', 'attribute::size'),
        identity('key', 'parts', 'child::a:part', 'a:sku', '@size'),
      ],
    ),
    both: [
      [
        { part: [1, 2, 3].map((size) => ({ '@size': size, sku: 'a' })), use: [{ '@sku': 'a', '@size': 2 }] },
        `${[1, 2, 3].map((size) => `<part size="${size}"><sku>a</sku></part>`).join('')}<use sku="a" size="2"/>`,
      ],
    ],
    refused: [
      [
        { part: [{ sku: 'a' }, { sku: 'a', '@size': 1 }, {}], use: [{ '@sku': 'a', '@size': 2 }] },
        'part[2]: has no value at a:sku, but the key "parts" needs one',
        'part[1]: has the same a:sku and @size as part[0], which the key "parts" forbids',
        'use[0]: matches no single "parts" in the message, which the keyref "uses" demands',
      ],
    ],
    invalid: [
      [
        '<part><sku>a</sku></part><part><sku>b</sku></part><part><sku>c</sku></part><use sku="a" size="2"/>',
        'use[0]: matches no single "parts"',
      ],
      [
        '<part><sku>a</sku></part><part><sku>b</sku></part><part/><use sku="a" size="1"/>',
        'part[2]: has no value at a:sku',
      ],
    ],
  },
  {
    name: 'a keyref to the keys of inner elements',
    schema: scope(
      'order',
      [
        scope(
          'box',
          [element('n', 'int', 'maxOccurs="3"')],
          [identity('key', 'numbers', 'a:n', '.')],
          'maxOccurs="3"',
        ),
        element('pick', 'int'),
      ],
      [identity('keyref numbers', 'picks', 'a:pick', '.')],
    ),
    both: [
      [
        { box: [{ n: [1] }, { n: [2, 1] }], pick: 2 },
        '<box><n>1</n></box><box><n>2</n><n>1</n></box><pick>2</pick>',
      ],
    ],
    invalid: [
      ['<box><n>1</n></box><pick>2</pick>', 'pick: matches no single "numbers"'],
      ['<box><n>1</n></box><box><n>1</n></box><pick>1</pick>', 'pick: matches no single "numbers"'],
    ],
  },
  {
    name: 'unique, at any depth and over several paths',
    schema:
      complexType([sequence(element('node', 'a:Node', MANY)), attribute('n', 'int')], 'name="Node"') +
      scope(
        'order',
        [
          element('node', 'a:Node'),
          element('leaf', complexType(extension('string', attribute('n', 'string'), 'simple')), OPTIONAL),
          element('other', 'a:Node', OPTIONAL),
        ],
        [identity('unique', 'numbers', './/a:node | a:*', '@n')],
      ),
    both: [
      [
        { node: { '@n': 1, node: [{ '@n': 2, node: [] }] }, leaf: { '@n': '1', '#text': 'x' } },
        '<node n="1"><node n="2"/></node><leaf n="1">x</leaf>',
      ],
    ],
    invalid: [
      ['<node n="1"><node n="2"/></node><other n="2"/>', 'other.@n: has the same value as node.node[0]'],
    ],
  },
  {
    name: 'a field that selects two values',
    schema: scope(
      'order',
      [scope('box', [element('n', 'int', MANY)], [], MANY)],
      [identity('unique', 'numbers', 'a:box', 'a:n')],
    ),
    both: [[{ box: [{ n: [1] }] }, '<box><n>1</n></box>']],
    invalid: [['<box><n>1</n><n>2</n></box>', 'box[0]: has more than one value at a:n']],
  },
  {
    name: 'unique, over as many entries as there are values',
    schema: scope(
      'order',
      [
        element(
          'v',
          simpleType(restriction('int', { minInclusive: 1, maxInclusive: 6 })),
          'minOccurs="6" maxOccurs="9"',
        ),
      ],
      [identity('unique', 'once', 'a:v', '.')],
    ),
    both: [],
  },
  {
    name: 'an ID that comes twice',
    schema:
      simpleType(restriction('ID', { maxLength: 9 }), 'name="Tag"') +
      order(sequence(element('item', complexType(attribute('tag', 'a:Tag')), MANY)), attribute('id', 'ID')),
    both: [[{ '@id': 'a', item: [{ '@tag': 'b' }] }, ' id="a"><item tag="b"/>']],
    refused: [[{ '@id': 'a', item: [{ '@tag': 'a' }] }, 'item[0].@tag: is an ID that @id has already']],
    invalid: [['<item tag="b"/><item tag=" b"/>', 'item[1].@tag: is an ID that item[0].@tag has already']],
  },
];

/** xmllint does not follow these, so the JDK judges them. */
export const ID_REFERENCES: readonly Construct[] = [
  {
    name: 'IDREF and IDREFS',
    schema: orderOf(
      element('first', 'IDREF'),
      element('item', complexType([attribute('id', 'ID', REQUIRED), attribute('after', 'IDREFS')]), MANY),
    ),
    both: [
      [
        { first: 'b', item: [{ '@id': 'a', '@after': ['a', 'b'] }, { '@id': 'b' }] },
        '<first>b</first><item id="a" after="a b"/><item id="b"/>',
      ],
    ],
    refused: [
      [{ first: 'b', item: [{ '@id': 'a' }] }, 'first: refers to the ID "b", which the message lacks'],
    ],
    invalid: [
      [
        '<first>a</first><item id="a" after="a c"/>',
        'item[0].@after: refers to the ID "c", which the message lacks',
      ],
    ],
  },
];
