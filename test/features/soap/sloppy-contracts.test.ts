import { Item, loadContract, MockResponse, WSClient, WSMock } from 'choreo-rehearsal';
import { echoWsdl, smallWsdl, wrapper } from '../../support/small-wsdl';
import { envelope, send, SoapRig } from '../../support/soap-rig';

const rig = new SoapRig();

describe('an rpc/literal part that names an element', () => {
  const wsdl = smallWsdl({
    style: 'rpc',
    schema: wrapper('order', '<xs:element name="count" type="xs:int"/>'),
    operations: [{ name: 'place', input: '<part name="goods" element="a:order"/>' }],
  });
  const start = (): Promise<WSMock> =>
    rig.stopping(new WSMock('small', rig.files({ 'a.wsdl': wsdl }), { fallback: 'sample' })).start();

  test('is written as that element', async () => {
    const mock = await start();
    await new WSClient(mock.wsdlUrl).request('place', { order: { count: 2 } });
    const call = Item.fromXml(mock.trace.messages[0]!.raw.toString()).getChild('Body').getChild('place');
    expect(call.getChildren().map(({ namespace, name }) => [namespace, name])).toEqual([['urn:a', 'order']]);
  });

  test.each([
    '<a:order><a:count>2</a:count></a:order>',
    '<goods><a:order><a:count>2</a:count></a:order></goods>',
    '<goods><a:count>2</a:count></goods>',
  ])('is read from %s', async (part) => {
    const mock = await start();
    await send(mock.url, envelope(`<a:place xmlns:a="urn:a">${part}</a:place>`));
    const { body, violations } = mock.trace.messages[0]!;
    expect([body?.value, violations]).toEqual([{ order: { count: 2 } }, []]);
  });
});

describe('a type that the contract never defines', () => {
  const withType = (type: string): string =>
    rig.files({
      'a.wsdl': echoWsdl(
        `<xs:element name="count" type="xs:int"/><xs:element name="extra" type="${type}"/>`,
        {
          schema: '<xs:complexType name="Address"/>',
        },
      ),
    });

  test.each(['a:Warranty', 'b:Warranty'])(
    '%s takes any content, and the rest is still checked',
    async (type) => {
      const order = { count: 2, extra: { years: '3' } };
      const mock = await rig.stopping(new WSMock('small', withType(type))).start();
      mock.returnFor('echo', new MockResponse().replyWith(order));
      const client = new WSClient(mock.wsdlUrl);
      expect((await client.request('echo', order)).value).toEqual(order);
      await expect(client.request('echo', { ...order, count: 'two' })).rejects.toThrow('count');
    },
  );

  test.each([
    ['a:Adress', 'Did you mean "Address"?'],
    ['b:Address', 'check the prefix'],
    ['xs:text', 'there is no type "text"'],
  ])('%s is a mistake', async (type, advice) => {
    const contract = await loadContract(withType(type));
    expect(() => contract.operation('echo').sample('request')).toThrow(advice);
  });
});
