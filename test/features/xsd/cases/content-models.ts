import {
  all,
  attribute,
  choice,
  complexType,
  element,
  MANY,
  OPTIONAL,
  order,
  orderOf,
  sequence,
} from '../schema-text';
import type { Construct } from './construct';

export const CONTENT_MODELS: readonly Construct[] = [
  {
    name: 'a sequence',
    schema: orderOf(element('name'), element('count', 'int'), element('note', 'string', OPTIONAL)),
    both: [
      [{ count: 2, name: 'tea' }, '<name>tea</name><count>2</count>'],
      [{ note: '', count: 2, name: 'tea' }, '<name>tea</name><count>2</count><note/>'],
    ],
    read: [['\n <name>tea</name> <!-- two -->\n <count>+02</count>', { name: 'tea', count: 2 }]],
    written: [[{ name: 'tea', count: 2, note: undefined }, '<name>tea</name><count>2</count>']],
    refused: [
      [
        { nmae: 'tea', count: 2 },
        'nmae: is not a field here. Did you mean "name"?',
        'name: is required, but missing',
      ],
      [
        { name: 5, count: '2' },
        'name: expected a string, but got 5',
        'count: expected an integer, but got "2"',
      ],
      [{ name: ['tea'], count: 2 }, 'name: does not repeat, so give one value and not an array'],
      [{ name: null, count: 2 }, 'name: is null, but is not nillable'],
    ],
    invalid: [
      [
        '<count>2</count><name>tea</name>',
        ': the elements are out of order: expected name, but got count. A valid order is name, count.',
      ],
      [
        '<name xmlns="">tea</name><count>2</count>',
        'name: is in no namespace, but belongs in the namespace urn:a',
      ],
      ['<name>a</name><name>b</name><count>2</count>', 'name: may occur at most 1 time, but occurs 2 times'],
      ['<name>a</name><count>2</count><notes/>', 'notes: is not a field here. Did you mean "note"?'],
      ['<name>a</name>and<count>2</count>', ': has text, where only elements are allowed'],
      [
        '<name><b/></name><count/>',
        'name: expected text, but got the element <b>',
        'count: expected an integer',
      ],
    ],
  },
  {
    name: 'a choice',
    schema: order(choice([element('cash', 'decimal'), sequence([element('card'), element('pin', 'int')])])),
    both: [
      [{ cash: 4.5 }, '<cash>4.5</cash>'],
      [{ pin: 1, card: 'x' }, '<card>x</card><pin>1</pin>'],
    ],
    refused: [
      [{}, ': needs one of: cash, card'],
      [{ card: 'x' }, 'pin: is required, but missing'],
      [{ cash: 1, card: 'x', pin: 1 }, ': has cash, card, pin, but may have only one of: cash | (card, pin)'],
    ],
    invalid: [
      ['<cash>1</cash><card>x</card><pin>1</pin>', ': has cash, card, pin, but may have only one of'],
    ],
  },
  {
    name: 'all',
    schema: order(all([element('a'), element('b', 'int', OPTIONAL), element('c')])),
    both: [[{ c: 'z', a: 'x' }, '<a>x</a><c>z</c>']],
    read: [['<c>z</c><b>1</b><a>x</a>', { a: 'x', b: 1, c: 'z' }]],
    invalid: [
      ['<c/>', 'a: is required, but missing'],
      ['<a/><c/><a/>', 'a: may occur at most 1 time'],
    ],
  },
  {
    name: 'an element with counted occurrences',
    schema: orderOf(
      element('x', 'int', 'minOccurs="2" maxOccurs="3"'),
      element('tag', 'string', MANY),
      element('gone', 'int', 'minOccurs="0" maxOccurs="0"'),
    ),
    both: [
      [{ x: [1, 2], tag: [] }, '<x>1</x><x>2</x>'],
      [{ x: [1, 2, 3], tag: ['a'] }, '<x>1</x><x>2</x><x>3</x><tag>a</tag>'],
    ],
    written: [[{ x: [1, 2], tag: 'a' }, '<x>1</x><x>2</x><tag>a</tag>']],
    refused: [
      [{ x: [1] }, 'x: must occur at least 2 times, but occurs 1 time'],
      [
        { x: [1, 2, 'c', 4] },
        'x[2]: expected an integer',
        'x: may occur at most 3 times, but occurs 4 times',
      ],
      [{ x: [1, 2], gone: 1 }, 'gone: is not a field here'],
    ],
  },
  {
    name: 'a repeated sequence',
    schema: order(sequence([element('key'), element('value', 'int')], MANY)),
    both: [
      [{ key: [], value: [] }, ''],
      [{ key: ['a', 'b'], value: [1, 2] }, '<key>a</key><value>1</value><key>b</key><value>2</value>'],
    ],
    refused: [
      [{ key: ['a', 'b'], value: [1] }, ': has 2 key, 1 value, which cannot be arranged as (key, value)*'],
    ],
    invalid: [
      [
        '<key/><key/><value>1</value><value>2</value>',
        ': the elements are out of order: expected value, but got key',
      ],
    ],
  },
  {
    name: 'a repeated choice',
    schema: order(choice([element('add', 'int'), element('drop', 'int')], 'maxOccurs="3"')),
    both: [[{ add: [1, 3], drop: [2] }, '<add>1</add><add>3</add><drop>2</drop>']],
    read: [['<add>1</add><drop>2</drop><add>3</add>', { add: [1, 3], drop: [2] }]],
    refused: [
      [{ add: [1, 2], drop: [3, 4] }, ': has 2 add, 2 drop, which cannot be arranged as (add | drop){1,3}'],
    ],
  },
  {
    name: 'named groups, nested and repeated',
    schema: `<xs:group name="Leg">${sequence([element('from'), '<xs:group ref="a:Mode"/>'])}</xs:group>
      <xs:group name="Mode">${choice([element('bus', 'int'), element('train', 'int')])}</xs:group>
      ${orderOf('<xs:group ref="a:Leg" maxOccurs="2"/>', element('end'))}`,
    both: [
      [
        { from: ['A', 'B'], bus: [1], train: [2], end: 'C' },
        '<from>A</from><bus>1</bus><from>B</from><train>2</train><end>C</end>',
      ],
    ],
    refused: [[{ from: ['A'], end: 'C' }, ': needs one of: bus, train']],
  },
  {
    name: 'one name in two places',
    schema: orderOf(element('stop'), element('via', 'int'), element('stop')),
    both: [[{ stop: ['A', 'B'], via: 1 }, '<stop>A</stop><via>1</via><stop>B</stop>']],
    refused: [
      [{ stop: ['A'], via: 1 }, ': has 1 stop, 1 via, which cannot be arranged as (stop, via, stop)'],
    ],
  },
  {
    name: 'one name in two branches',
    schema: order(
      choice([sequence([element('id', 'int'), element('name', 'string', OPTIONAL)]), element('name')]),
    ),
    both: [
      [{ name: 'x' }, '<name>x</name>'],
      [{ name: 'x', id: 1 }, '<id>1</id><name>x</name>'],
    ],
  },
  {
    name: 'a recursive type',
    schema:
      complexType(sequence([element('label'), element('part', 'a:Part', MANY)]), 'name="Part"') +
      element('order', 'a:Part'),
    both: [
      [
        { label: 'a', part: [{ label: 'b', part: [{ label: 'c', part: [] }] }] },
        '<label>a</label><part><label>b</label><part><label>c</label></part></part>',
      ],
    ],
    refused: [
      [
        { label: 'a', part: [{ label: 'b' }, { label: 'c', part: [{}] }] },
        'part[1].part[0].label: is required',
      ],
    ],
  },
  {
    name: 'an element that refers to itself',
    schema: order(
      choice([element('leaf', 'int'), '<xs:element ref="a:order" minOccurs="2" maxOccurs="2"/>']),
    ),
    both: [
      [
        {
          order: [
            { leaf: 1, order: [] },
            { leaf: 2, order: [] },
          ],
        },
        '<order><leaf>1</leaf></order><order><leaf>2</leaf></order>',
      ],
    ],
  },
  {
    name: 'attributes and attribute groups',
    schema: `<xs:attributeGroup name="Stamped">${attribute('at', 'date')}<xs:attributeGroup ref="a:Known"/></xs:attributeGroup>
      <xs:attributeGroup name="Known">${attribute('id', 'int', 'use="required"')}</xs:attributeGroup>${attribute('owner')}
      ${order('<xs:attributeGroup ref="a:Stamped"/><xs:attribute ref="a:owner"/>', attribute('kind', 'string', 'form="qualified"'))}`,
    both: [
      [{ '@id': 1 }, ' id="1">'],
      [
        { '@id': 1, '@at': '2030-01-02', '@owner': '"<\n', '@kind': 'k' },
        ' id="1" at="2030-01-02" a:owner="&quot;&lt;&#10;" a:kind="k">',
      ],
    ],
    refused: [
      [{ id: 1 }, '@id: is required, but missing', 'id: is not a field here. Did you mean "@id"?'],
      [{ '@id': 1, '@ownr': 'x' }, '@ownr: is not an attribute of this element. Did you mean "@owner"?'],
    ],
    invalid: [
      [
        ' id="x" owner="me">',
        '@id: expected an integer',
        '@owner: is in no namespace, but belongs in the namespace urn:a',
      ],
    ],
  },
  {
    name: 'mixed content',
    schema: orderOf(element('text', complexType(sequence(element('b', 'string', MANY)), 'mixed="true"'))),
    both: [[{ text: { '#text': 'Dear ', b: ['Sir'] } }, '<text>Dear <b>Sir</b></text>']],
    read: [['<text>a<b>b</b>c</text>', { text: { '#text': 'ac', b: ['b'] } }]],
    written: [[{ text: 'plain' }, '<text>plain</text>']],
  },
  {
    name: 'empty content',
    schema: orderOf(element('flag', complexType(''), OPTIONAL)),
    both: [
      [{}, ''],
      [{ flag: {} }, '<flag/>'],
    ],
    refused: [[{ flag: true }, 'flag: expected an object (with no fields), but got true']],
    invalid: [['<flag>x</flag>', 'flag: has text']],
  },
  {
    name: "names that JavaScript's objects already have",
    schema: orderOf(
      element('constructor', 'int', OPTIONAL),
      element('__proto__', 'int', MANY),
      element('toString', 'int', OPTIONAL),
    ),
    both: [[JSON.parse('{"__proto__":[1],"toString":2}'), '<__proto__>1</__proto__><toString>2</toString>']],
  },
];
