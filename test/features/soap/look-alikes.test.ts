import { Interceptor, Item, Service, WSClient, WSMock } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { elementPart, smallWsdl, wrapper } from '../../support/small-wsdl';
import { envelope, send } from '../../support/soap-rig';
import { STORE, StoreRig } from '../../support/store-rig';

const rig = new StoreRig();
const mockOf = (wsdl: string): Promise<WSMock> =>
  rig.stopping(new WSMock('small', rig.files({ 'a.wsdl': wsdl }), { fallback: 'sample' })).start();

describe('operations that share an element', () => {
  const WSDL = smallWsdl({
    schema: wrapper('Submit', ''),
    operations: [
      { name: 'open', input: elementPart('Submit'), action: 'urn:abrir' },
      { name: 'close', input: elementPart('Submit'), action: 'urn:conclusão' },
    ],
  });
  const SUBMIT = envelope('<Submit xmlns="urn:a"/>');

  test('are told apart by an action that is not ASCII, escaped or not', async () => {
    const mock = await mockOf(WSDL);
    await new WSClient(mock.wsdlUrl).request('close');
    await send(mock.url, Buffer.from(SUBMIT), {
      soapaction: Buffer.from('"urn:conclusão"').toString('latin1'),
    });
    expect(mock).toHaveMessage({ operation: 'close', violations: [] }, 2);
  });

  test.each(['""', '"urn:shut"'])('make a violation of the action %s', async (soapaction) => {
    const mock = await mockOf(WSDL);
    await send(mock.url, SUBMIT, { soapaction });
    expect(() => mock.verify()).toThrow('only the action tells open from close');
  });
});

test('header blocks of one name are all kept, and all redacted', async () => {
  const mock = await rig.mock({ fallback: 'sample' });
  const soapHeaders = ['one', 'two'].map((text) =>
    Item.fromXml(`<Token xmlns="urn:h">s3cret ${text}</Token>`),
  );
  await rig.client(mock, { soapHeaders }).request('getPrice', 'milk');
  expect(mock).toHaveMessage({ soapHeaders: { Token: 's3cret one', 'Token[1]': 's3cret two' } });
  expect(JSON.stringify(mock.trace.messages)).not.toContain('s3cret');
});

test('a child that is a SOAP array of one item is an array, not that item', async () => {
  const input = '<part name="ids" type="e:Array" xmlns:e="http://schemas.xmlsoap.org/soap/encoding/"/>';
  const boundInput = '<soap:body use="encoded" namespace="urn:a"/>';
  const mock = await mockOf(smallWsdl({ style: 'rpc', operations: [{ name: 'drop', input, boundInput }] }));
  await new WSClient(mock.wsdlUrl).request('drop', [7]);
  const ids = mock.trace.messages[0]!.body!.getChild('ids');
  expect([ids.value, ids.getChildren().map(({ value }) => value)]).toEqual([[7], [7]]);
});

test("an interceptor on its target's own port is refused", async () => {
  const { url } = await rig.closedServer();
  const interceptor = rig.stopping(new Interceptor({ port: Number(new URL(url).port) }));
  await expect(interceptor.intercept().to(new Service(STORE, { endpoint: url }))).rejects.toThrow(
    'to itself',
  );
});
