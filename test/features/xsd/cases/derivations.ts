import {
  attribute,
  complexType,
  element,
  extension,
  MANY,
  OPTIONAL,
  order,
  orderOf,
  sequence,
} from '../schema-text';
import type { Construct } from './construct';

const payments = (more = ''): string =>
  complexType([sequence(element('sum', 'int')), attribute('id')], `name="Payment" ${more}`) +
  complexType(extension('a:Payment', sequence(element('last4'))), 'name="Card"') +
  complexType(extension('a:Card', attribute('gold', 'boolean')), 'name="Credit"') +
  complexType(sequence(element('street')), 'name="Address"');

const money = complexType(
  extension('decimal', attribute('currency', 'string', 'use="required"'), 'simple'),
  'name="Money"',
);

export const DERIVATIONS: readonly Construct[] = [
  {
    name: 'extension and xsi:type',
    schema: payments() + orderOf(element('pay', 'a:Payment')),
    both: [
      [{ pay: { sum: 1 } }, '<pay><sum>1</sum></pay>'],
      [
        { pay: { last4: '0042', sum: 1, '@gold': true, '@id': 'p', '@xsi:type': 'Credit' } },
        '<pay xsi:type="a:Credit" id="p" gold="true"><sum>1</sum><last4>0042</last4></pay>',
      ],
    ],
    read: [
      ['<pay xsi:type="Payment"><sum>1</sum></pay>', { pay: { sum: 1 } }],
      [
        '<pay xmlns:z="urn:a" xsi:type="z:Card"><sum>1</sum><last4/></pay>',
        { pay: { '@xsi:type': 'Card', sum: 1, last4: '' } },
      ],
    ],
    refused: [
      [
        { pay: { sum: 1, last4: '1' } },
        "pay.last4: is a field of the derived type Card. Add '@xsi:type': 'Card'.",
      ],
      [
        { pay: { '@xsi:type': 'Crad', sum: 1 } },
        'pay.@xsi:type: "Crad" is not a type of the contract. Did you mean "Card"?',
      ],
      [
        { pay: { '@xsi:type': 'Address', street: 'x' } },
        'pay.@xsi:type: "Address" may not stand in for Payment',
      ],
    ],
    invalid: [
      ['<pay xsi:type="b:Card"><sum>1</sum></pay>', 'pay.@xsi:type: b:Card is not a type of the contract'],
      ['<pay xsi:type="a:Card"><sum>1</sum></pay>', 'pay.last4: is required'],
    ],
  },
  {
    name: 'an abstract type',
    schema: payments('abstract="true"') + orderOf(element('pay', 'a:Payment', 'nillable="true"')),
    both: [
      [
        { pay: { '@xsi:type': 'Card', sum: 1, last4: '1' } },
        '<pay xsi:type="a:Card"><sum>1</sum><last4>1</last4></pay>',
      ],
      [{ pay: null }, '<pay xsi:type="a:Card" xsi:nil="true"/>'],
    ],
    refused: [[{ pay: { sum: 1 } }, 'pay.@xsi:type: is required, since the type Payment is abstract.']],
    invalid: [
      ['<pay><sum>1</sum></pay>', 'pay.@xsi:type: is required, since the type Payment is abstract'],
      ['<pay xsi:nil="true"/>', 'pay.@xsi:type: is required, since the type Payment is abstract'],
    ],
  },
  {
    name: 'a blocked extension',
    schema: payments() + orderOf(element('pay', 'a:Payment', 'block="extension"')),
    both: [[{ pay: { sum: 1 } }, '<pay><sum>1</sum></pay>']],
    refused: [
      [
        { pay: { '@xsi:type': 'Card', sum: 1, last4: '' } },
        'pay.@xsi:type: "Card" may not stand in for Payment',
      ],
    ],
    invalid: [['<pay xsi:type="a:Card"><sum>1</sum></pay>', 'pay.@xsi:type: a:Card may not stand in']],
  },
  {
    name: 'restriction of complex content',
    schema:
      complexType(
        [
          sequence([element('a', 'int', MANY), element('b', 'int', OPTIONAL)]),
          attribute('x'),
          attribute('y'),
        ],
        'name="Wide"',
      ) +
      order(
        extension(
          'a:Wide',
          sequence(element('a', 'byte')) + attribute('y', 'string', 'use="prohibited"'),
          'complex',
          'restriction',
        ),
      ),
    both: [[{ a: 1, '@x': 'kept' }, ' x="kept"><a>1</a>']],
    refused: [
      [{ a: 300, b: 1, '@y': '' }, 'a: must be at most 127', 'b: is not a field', '@y: is not an attribute'],
    ],
  },
  {
    name: 'simple content',
    schema:
      money +
      complexType(
        extension('a:Money', '<xs:maxInclusive value="10"/>', 'simple', 'restriction'),
        'name="Tip"',
      ) +
      complexType(extension('a:Money', attribute('rate', 'int'), 'simple'), 'name="Tax"') +
      orderOf(
        element('price', 'a:Money'),
        element('tip', 'a:Tip', OPTIONAL),
        element('bare', complexType(extension('int', '', 'simple')), OPTIONAL),
      ),
    both: [
      [
        { price: { '#text': 4.5, '@currency': 'EUR' }, bare: 1 },
        '<price currency="EUR">4.5</price><bare>1</bare>',
      ],
      [
        { price: { '@xsi:type': 'Tax', '#text': 1, '@currency': 'EUR', '@rate': 7 } },
        '<price xsi:type="a:Tax" currency="EUR" rate="7">1</price>',
      ],
    ],
    refused: [
      [
        { price: 1, tip: { '#text': 11, '@currency': 'EUR' } },
        'price.@currency: is required',
        'tip: must be at most 10, but got 11',
      ],
    ],
  },
  {
    name: 'a substitution group',
    schema:
      payments() +
      element('means', 'a:Payment', 'abstract="true"') +
      '<xs:element name="cash" substitutionGroup="a:means"/>' +
      element('card', 'a:Card', 'substitutionGroup="a:means"') +
      element('credit', 'a:Credit', 'substitutionGroup="a:card"') +
      orderOf('<xs:element ref="a:means"/>'),
    both: [
      [{ cash: { sum: 1 } }, '<cash><sum>1</sum></cash>'],
      [{ credit: { sum: 1, last4: '1' } }, '<credit><sum>1</sum><last4>1</last4></credit>'],
    ],
    refused: [[{}, ': needs one of: cash, card, credit']],
    invalid: [['<means><sum>1</sum></means>', 'means: is not a field here', ': needs one of']],
  },
  {
    name: 'a repeated substitution group, and a blocked one',
    schema:
      element('note') +
      element('warning', 'token', 'substitutionGroup="a:note"') +
      element('id', 'int', 'block="substitution"') +
      element('key', 'int', 'substitutionGroup="a:id"') +
      orderOf(`<xs:element ref="a:note" ${MANY}/><xs:element ref="a:id" ${OPTIONAL}/>`),
    both: [
      [
        { note: ['a'], warning: ['b', 'c'], id: 1 },
        '<note>a</note><warning>b</warning><warning>c</warning><id>1</id>',
      ],
    ],
    invalid: [['<key>1</key>', 'key: is not a field here']],
  },
  {
    name: 'nil',
    schema:
      money +
      orderOf(
        element('n', 'int', `nillable="true" ${MANY}`),
        element('price', 'a:Money', `nillable="true" ${OPTIONAL}`),
        element('s', 'string', OPTIONAL),
      ),
    both: [[{ n: [1, null] }, '<n>1</n><n xsi:nil="true"/>']],
    read: [
      ['<n xsi:nil="1"/><n xsi:nil="false">2</n>', { n: [null, 2] }],
      ['<price xsi:nil="true" currency="EUR"/>', { n: [], price: null }],
    ],
    written: [
      [{ price: { '@xsi:nil': true, '@currency': 'EUR' } }, '<price xsi:nil="true" currency="EUR"/>'],
    ],
    refused: [[{ price: null }, 'price.@currency: is required']],
    invalid: [
      [
        '<n xsi:nil="true">1</n><s xsi:nil="true"/>',
        'n[0]: is nil, but has content',
        's: is nil, but is not nillable',
      ],
      ['<n xsi:nil="yes">1</n>', 'n[0].@xsi:nil: expected true or false, but got "yes"'],
    ],
  },
  {
    name: 'defaults and fixed values',
    schema: order(
      sequence([
        element('size', 'int', `default="5" ${OPTIONAL}`),
        element('rate', 'decimal', `fixed="1.50" ${OPTIONAL}`),
      ]),
      attribute('unit', 'string', 'default="kg"'),
      attribute('version', 'int', 'fixed="2" use="required"'),
    ),
    both: [
      [
        { size: 1, rate: 1.5, '@unit': 'g', '@version': 2 },
        ' unit="g" version="2"><size>1</size><rate>1.50</rate>',
      ],
    ],
    read: [
      [' version="02"><size/><rate/>', { size: 5, rate: 1.5, '@unit': 'kg', '@version': 2 }],
      [' version="2">', { '@unit': 'kg', '@version': 2 }],
    ],
    written: [[{}, ' version="2">']],
    refused: [
      [{ rate: 2, '@version': 3 }, '@version: is fixed at 2, but got 3', 'rate: is fixed at 1.5, but got 2'],
    ],
    invalid: [[' version="1">', '@version: is fixed at 2, but got 1']],
  },
  {
    name: 'anyType',
    schema: payments() + orderOf('<xs:element name="data"/>'),
    both: [
      [{ data: 'x' }, '<data xsi:type="xs:string">x</data>'],
      [{ data: 5 }, '<data xsi:type="xs:int">5</data>'],
      [{ data: true }, '<data xsi:type="xs:boolean">true</data>'],
      [
        { data: { '@xsi:type': 'Address', street: 'x' } },
        '<data xsi:type="a:Address"><street>x</street></data>',
      ],
      [
        { data: { '@id': '1', row: ['a', 'b'] } },
        '<data id="1"><row xmlns="">a</row><row xmlns="">b</row></data>',
      ],
    ],
    read: [['<data>5</data>', { data: '5' }]],
    written: [[{ data: { '@xsi:type': 'short', '#text': 5 } }, '<data xsi:type="xs:short">5</data>']],
    refused: [[{ data: { 'a b': 1 } }, 'data.a b: is not an XML name']],
    invalid: [['<data xsi:type="xs:int">x</data>', 'data: expected an integer']],
  },
  {
    name: 'wildcards for other namespaces',
    schema: order(
      sequence([element('name'), `<xs:any namespace="##other" processContents="lax" ${MANY}/>`]),
      '<xs:anyAttribute namespace="urn:b" processContents="skip"/>',
    ),
    both: [
      [{ name: 'x' }, '<name>x</name>'],
      [
        { name: 'x', '{urn:b}more': ['1', '2'], '@{urn:b}flag': 'y' },
        ' b:flag="y"><name>x</name><b:more>1</b:more><b:more>2</b:more>',
      ],
    ],
    refused: [
      [
        { name: 'x', '{urn:a}more': '1' },
        '{urn:a}more: is in the namespace urn:a, which the wildcard here does not admit',
      ],
      [{ name: 'x', '@flag': 'y' }, '@flag: is not an attribute'],
    ],
    invalid: [['<name/><more/>', 'more: is not a field here']],
  },
  {
    name: 'two wildcards, each with its own namespaces',
    schema: orderOf(
      '<xs:any namespace="urn:b" processContents="skip"/>',
      element('name'),
      '<xs:any namespace="##local" processContents="skip"/>',
    ),
    both: [
      [
        { last: '2', name: 'x', '{urn:b}first': '1' },
        '<b:first>1</b:first><name>x</name><last xmlns="">2</last>',
      ],
    ],
    invalid: [['<last xmlns=""/><name/><b:first/>', ': the elements are out of order']],
  },
  {
    name: 'a strict wildcard',
    schema: element('count', 'int') + orderOf('<xs:any namespace="##targetNamespace"/>'),
    both: [[{ '{urn:a}count': 1 }, '<count>1</count>']],
    refused: [[{}, ': the content of its wildcard (an Item, or a "{namespace}name" field) is required']],
    invalid: [
      ['<count>x</count>', '{urn:a}count: expected an integer'],
      ['<other/>', '{urn:a}other: has no declaration'],
    ],
  },
];
