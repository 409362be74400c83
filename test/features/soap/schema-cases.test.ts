import { Item, MockResponse, WSClient, WSMock } from 'choreo-rehearsal';
import { echoWsdl, type SmallWsdl } from '../../support/small-wsdl';
import { envelope, SoapRig } from '../../support/soap-rig';

const rig = new SoapRig();
const XSI = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"';

/** What a partner receives for `input`, read without any schema. */
async function sent(fields: string, input: unknown, more?: Partial<SmallWsdl>): Promise<Item> {
  const { url, seen } = await rig.partner(({ body }) => ({ body }));
  await new WSClient(rig.files({ 'a.wsdl': echoWsdl(fields, more) }), { endpoint: url }).request(
    'echo',
    input,
  );
  return Item.fromXml(seen[0]!.body.toString()).getChild('Body').getChild('order');
}

/** What the client makes of a partner's reply with this content. */
async function received(fields: string, content: string, more?: Partial<SmallWsdl>): Promise<Item> {
  const { url } = await rig.partner({ body: envelope(`<order xmlns="urn:a" ${XSI}>${content}</order>`) });
  const wsdl = rig.files({ 'a.wsdl': echoWsdl(fields, more) });
  return await new WSClient(wsdl, { endpoint: url, validate: false }).request('echo', {});
}

const namesOf = (item: Item): string[] => item.getChildren().map(({ name }) => name);

describe('shape and names come from the schema', () => {
  test.each([
    ['qualified', 'urn:b'],
    ['unqualified', ''],
  ])("a child of another namespace's %s type", async (form, namespace) => {
    const otherSchemas = `<xs:schema targetNamespace="urn:b" elementFormDefault="${form}">
      <xs:complexType name="Line"><xs:sequence><xs:element name="sku" type="xs:string"/></xs:sequence></xs:complexType></xs:schema>`;
    const more = { otherSchemas, schema: '<xs:import namespace="urn:b"/>' };
    const order = await sent('<xs:element name="line" type="b:Line"/>', { line: { sku: 'x' } }, more);
    const line = order.getChild('line');
    expect([order.namespace, line.namespace, line.getChild('sku').namespace]).toEqual([
      'urn:a',
      'urn:a',
      namespace,
    ]);
  });

  const extension = (name: string, base: string, field: string): string =>
    `<xs:complexType name="${name}"><xs:complexContent><xs:extension base="a:${base}">
      <xs:sequence><xs:element name="${field}" type="xs:string"/></xs:sequence>
    </xs:extension></xs:complexContent></xs:complexType>`;
  const base = (name: string, field: string): string =>
    `<xs:complexType name="${name}"><xs:sequence><xs:element name="${field}" type="xs:string"/></xs:sequence></xs:complexType>`;

  test.each(['abc', 'acb', 'bac', 'bca', 'cab', 'cba'])(
    'inherited fields come first, given as %s',
    async (keys) => {
      const schema = extension('C', 'B', 'c') + extension('B', 'A', 'b') + base('A', 'a');
      const item = Object.fromEntries([...keys].map((key) => [key, key]));
      const order = await sent('<xs:element name="item" type="a:C"/>', { item }, { schema });
      expect(namesOf(order.getChild('item'))).toEqual(['a', 'b', 'c']);
    },
  );

  test.each([[[]], [['x']], [['x', 'y']]])('a reference that may repeat is an array: %j', async (tags) => {
    const schema = '<xs:element name="tag" type="xs:string"/>';
    const content = tags.map((tag) => `<tag>${tag}</tag>`).join('');
    const order = await received('<xs:element ref="a:tag" minOccurs="0" maxOccurs="5"/>', content, {
      schema,
    });
    expect(order.value).toEqual({ tag: tags });
  });

  test('a derived type is named by xsi:type, with a bound prefix', async () => {
    const schema = base('Payment', 'amount') + extension('Card', 'Payment', 'last4');
    const field = '<xs:element name="payment" type="a:Payment"/>';
    const card = { '@xsi:type': 'Card', amount: '5', last4: '0042' };
    const payment = (await sent(field, { payment: card }, { schema })).getChild('payment');
    const [prefix, type] = payment
      .getAttribute('{http://www.w3.org/2001/XMLSchema-instance}type')!
      .split(':');
    expect(type).toBe('Card');
    expect(payment.toXml()).toContain(`xmlns:${prefix}="urn:a"`);
    expect(namesOf(payment)).toEqual(['amount', 'last4']);

    const content =
      '<payment xmlns:z="urn:a" xsi:type="z:Card"><amount>5</amount><last4>0042</last4></payment>';
    expect((await received(field, content, { schema })).value).toEqual({ payment: card });
  });

  test('elements are equal by namespace, whatever their prefix', async () => {
    const ids = '<id>1</id><id xmlns="urn:b">1</id><id xmlns="">1</id><p:id xmlns:p="urn:a">1</p:id>';
    const order = await received('<xs:any processContents="skip" maxOccurs="unbounded"/>', ids);
    const all = order.getChildren();
    expect(all.map((id) => id.equals(all[0]!))).toEqual([true, false, false, true]);
    expect(all[1]!.equals(all[2]!)).toBe(false);
  });
});

describe('values survive', () => {
  const note = '<xs:element name="note" type="xs:string" minOccurs="0" nillable="true"/>';

  test.each([
    ['', {}],
    ['<note/>', { note: '' }],
    ['<note xsi:nil="true"/>', { note: null }],
    ['<note xsi:nil="1"/>', { note: null }],
  ])('an optional nillable string written as "%s"', async (content, value) => {
    expect((await received(note, content)).value).toStrictEqual(value);
    const written = (await sent(note, value)).getChildren('note');
    expect(written.map((item) => item.value)).toEqual(Object.values(value));
  });

  test('numbers too long for a double are exact, and match by value', async () => {
    const fields = '<xs:element name="id" type="xs:long"/><xs:element name="sum" type="xs:decimal"/>';
    const order = { id: '9007199254740993', sum: '12345678901234567.89' };
    expect((await sent(fields, order)).value).toEqual(order);

    const mock = rig.stopping(new WSMock('shop', rig.files({ 'a.wsdl': echoWsdl(fields) })));
    mock.returnFor(
      'echo',
      new MockResponse().whenReceive(9007199254740993n, '12345678901234567.890').replyWith(order),
    );
    const client = new WSClient((await mock.start()).wsdlUrl);
    expect((await client.request('echo', order)).value).toEqual(order);
    await expect(client.request('echo', { ...order, id: '9007199254740992' })).rejects.toThrow('has no stub');
  });

  test('dates keep their offset, or their lack of one', async () => {
    const fields = '<xs:element name="day" type="xs:date"/><xs:element name="at" type="xs:dateTime"/>';
    const order = { day: '2030-02-01-03:00', at: '2030-02-01T09:00:00' };
    expect((await sent(fields, order)).value).toEqual(order);
    expect((await received(fields, `<day>${order.day}</day><at>${order.at}</at>`)).value).toEqual(order);
  });

  test.each([' salt &amp; pepper ', ' salt <![CDATA[& pep]]>per '])(
    'the text "%s" is joined and not trimmed',
    async (text) => {
      expect((await received(note, `<note>${text}</note>`)).value).toEqual({ note: ' salt & pepper ' });
    },
  );

  test.each(['a ]]> b', '<![CDATA[x]]>', '</note><x/>', 'one\r\ntwo\t😀', "$& $' $1"])(
    '%j is written as text',
    async (text) => {
      expect((await sent(note, { note: text })).value).toEqual({ note: text });
    },
  );
});
