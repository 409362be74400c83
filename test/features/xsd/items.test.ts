import { Item } from 'choreo-rehearsal';
import { canonicalXml } from './canonical-xml';
import { listed, useSchemas } from './schema-rig';
import {
  choice,
  complexType,
  element,
  MANY,
  OPTIONAL,
  order,
  orderOf,
  orderXml,
  sequence,
} from './schema-text';

const load = useSchemas();
const LINE = element('line', complexType(sequence([element('sku'), element('count', 'int')])), MANY);

describe('an item loses nothing', () => {
  test.each([
    [
      'the order of interleaved children',
      order(choice([element('a'), element('b')], MANY)),
      '<b>1</b><a>2</a><b>3</b>',
    ],
    [
      'the place of text in mixed content',
      element('order', complexType(sequence(element('b', 'string', MANY)), 'mixed="true"')),
      'a<b>b</b>c',
    ],
    [
      'wildcard elements',
      orderOf(`<xs:any processContents="lax" ${MANY}/>`),
      '<b:x b:at="1"><y>b:name</y></b:x><z xmlns=""/><b:x/>',
    ],
    ['the spelling of a number', orderOf(element('n', 'decimal')), '<n>+04.50</n>'],
  ])('%s, received and sent on', async (_, schema, content) => {
    const subject = await load({ schema });
    const { body } = await subject.receive(orderXml(content));
    expect(canonicalXml((await subject.echo(body)).xml)).toBe(canonicalXml(orderXml(content)));
  });

  test('its children have their exact text, and their typed value', async () => {
    const { body } = await (
      await load({ schema: orderOf(LINE) })
    ).receive(orderXml('<line><sku> a </sku><count>07</count></line>'));
    const parts = body!.getChild('line').getChildren();
    expect(parts.map((part) => [part.name, part.getContent(), part.value])).toEqual([
      ['sku', ' a ', ' a '],
      ['count', '07', 7],
    ]);
  });
});

describe('an item inside plain input', () => {
  test('takes the name, the namespace and the order of its place', async () => {
    const subject = await load({ schema: orderOf(LINE) });
    const line = [
      Item.fromXml('<other><count>1</count><sku>a</sku></other>'),
      { sku: Item.fromValue('b'), count: Item.fromXml('<n>2</n>') },
    ];
    const expected = '<line><sku>a</sku><count>1</count></line><line><sku>b</sku><count>2</count></line>';
    expect(canonicalXml((await subject.echo({ line })).xml)).toBe(canonicalXml(orderXml(expected)));
  });

  test('keeps its own name in a wildcard', async () => {
    const subject = await load({
      schema: orderOf(`<xs:any namespace="##other" processContents="skip" ${MANY}/>`),
    });
    const { xml } = await subject.echo({
      extras: [Item.fromXml('<x xmlns="urn:b">1</x>'), Item.fromXml('<y xmlns="urn:b"/>')],
    });
    expect(canonicalXml(xml)).toBe(canonicalXml(orderXml('<b:x>1</b:x><b:y/>')));
  });

  test('is checked like any other input', async () => {
    const { operation } = await load({ schema: orderOf(LINE) });
    const violations = operation.validate('request', {
      line: [Item.fromXml('<line xmlns="urn:a"><sku/><count>x</count></line>')],
    });
    expect(listed(violations)).toEqual(['line[0].count: expected an integer, but got "x"']);
  });
});

describe('what breaks the contract', () => {
  const schema = orderOf(
    element('size', 'byte'),
    element('count', 'int'),
    element('name'),
    element('note', 'string', OPTIONAL),
  );

  test('is refused with every violation', async () => {
    await expect((await load({ schema })).echo({ size: 300, count: 'two' })).rejects.toThrow(
      /size: must be at most 127, but got 300\n.*count: expected an integer, but got "two"\n.*name: is required, but missing/,
    );
  });

  test('can be sent on purpose, and is read as well as it can be', async () => {
    const value = { size: 300, count: '<two>', extra: 'x' };
    const { xml, reply } = await (await load({ schema })).echo(value, { validate: false });
    expect(canonicalXml(xml)).toBe(
      canonicalXml(orderXml('<size>300</size><count>&lt;two></count><extra>x</extra>')),
    );
    expect(reply.body?.value).toEqual(value);
    expect(reply.violations.map(({ path }) => path)).toEqual(['size', 'count', 'extra', 'name']);
  });

  test('includes a value that contains itself', async () => {
    const { operation } = await load({ schema: orderOf(`<xs:element ref="a:order" ${OPTIONAL}/>`) });
    const endless: Record<string, unknown> = {};
    endless.order = endless;
    expect(listed(operation.validate('request', endless))).toEqual([
      'order: contains itself, and so has no end',
    ]);
  });
});
