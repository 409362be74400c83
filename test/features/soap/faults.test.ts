import { Interceptor, Item, MockResponse, SoapFault, WSClient, WSMock } from 'choreo-rehearsal';
import { libraryMock } from '../../support/library-mock';
import { envelope, LIBRARY, SOAP_12, SoapRig, type Canned } from '../../support/soap-rig';

const rig = new SoapRig();

async function faultOf(call: Promise<unknown>): Promise<SoapFault> {
  const failure = await call.catch((error: unknown) => error);
  expect(failure).toBeInstanceOf(SoapFault);
  return failure as SoapFault;
}

async function raised(port: string, response: MockResponse): Promise<SoapFault> {
  const mock = await rig.stopping(new WSMock('library', LIBRARY)).returnFor('findBook', response).start();
  return await faultOf(new WSClient(mock.wsdlUrl, { port }).request('findBook', '0'));
}

async function fromPartner(answer: Canned, operation = 'findBook'): Promise<SoapFault> {
  const { url } = await rig.partner(answer);
  return await faultOf(new WSClient(LIBRARY, { endpoint: url }).request(operation, '0'));
}

class Shortage {
  missing = 2;
}

describe('a mock raises', () => {
  test.each([
    ['Soap11', undefined, 500, 'Server', []],
    ['Soap11', 'Sender', 500, 'Client', []],
    ['Soap11', 'soap:Client.Auth', 500, 'Client.Auth', []],
    ['Soap11', 'OutOfStock', 500, 'OutOfStock', []],
    ['Soap12', undefined, 500, 'Receiver', []],
    ['Soap12', 'Client', 400, 'Sender', []],
    ['Soap12', 'Sender.Auth.Expired', 400, 'Sender', ['Auth', 'Expired']],
    ['Soap12', '{urn:codes}OutOfStock', 500, 'Receiver', ['OutOfStock']],
    ['Soap12', 'MustUnderstand', 500, 'MustUnderstand', []],
  ])('at %s, the code %s with HTTP %d', async (port, given, status, code, subcodes) => {
    const fault = await raised(
      port,
      new MockResponse().replyWithFault({ code: given, reason: 'a < b\u0000' }),
    );
    expect(fault).toMatchObject({
      status,
      code,
      subcodes,
      reason: 'a < b\uFFFD',
      faultName: undefined,
      detail: undefined,
    });
  });

  test.each(['Soap11', 'Soap12'])(
    'a declared fault at %s, by its name or that of its element',
    async (port) => {
      for (const name of ['NotFound', 'UnknownBook']) {
        const fault = await raised(port, new MockResponse().replyWithFault({ name, detail: { isbn: '0' } }));
        expect(fault).toMatchObject({ faultName: 'NotFound', detail: { isbn: '0' } });
        expect(fault.detailItem?.getChild('{urn:library}UnknownBook').getContent()).toBe('0');
      }
    },
  );

  test('a sampled detail when it is given none', async () => {
    const fault = await raised('Soap11', new MockResponse().replyWithFault({ name: 'NotFound' }));
    expect(fault.detail).toEqual({ isbn: expect.any(String) });
  });

  test.each([
    [{ why: { '@code': '"7"', step: ['a', '<b>'] } }, { why: { '@code': '"7"', step: ['a', '<b>'] } }],
    [Item.fromXml('<why xmlns="urn:x">no</why>'), { why: 'no' }],
    ['just text', 'just text'],
    [{ why: { '@note': 'a\n\tb', '@absent': undefined } }, { why: { '@note': 'a\n\tb' } }],
    [{ bytes: Uint8Array.of(1, 2, 3) }, { bytes: 'AQID' }],
    [{ why: new Shortage() }, { why: { missing: '2' } }],
  ])('an undeclared detail: %j', async (detail, read) => {
    expect((await raised('Soap11', new MockResponse().replyWithFault({ detail }))).detail).toEqual(read);
  });

  test('no detail that is not XML', async () => {
    const response = new MockResponse().replyWithFault({ detail: { why: { '@code': { is: 7 } } } });
    await expect(raised('Soap11', response)).rejects.toThrow('cannot have an object in "@code"');
  });

  test('no fault that the contract would not allow', async () => {
    const mock = await rig.stopping(new WSMock('library', LIBRARY)).start();
    const stub = (name: string, detail?: unknown) => () =>
      mock.returnFor('findBook', new MockResponse().replyWithFault({ name, detail }));
    expect(stub('NotFund')).toThrow('findBook declares no fault "NotFund". Did you mean "NotFound"?');
    expect(stub('NotFound', { isnb: '0' })).toThrow(/The NotFound fault of findBook does not fit.*isnb/s);
  });
});

describe("a partner's fault", () => {
  const fault11 = (detail = ''): string =>
    envelope(
      `<e:Fault><faultcode>e:Client</faultcode><faultstring>No such book</faultstring>${detail}</e:Fault>`,
    );

  test('is a fault with HTTP 200 too, and for a one-way operation', async () => {
    expect(await fromPartner({ body: fault11() })).toMatchObject({
      code: 'Client',
      reason: 'No such book',
      status: 200,
    });
    expect(await fromPartner({ status: 500, body: fault11() }, 'donate')).toMatchObject({ code: 'Client' });
  });

  test('is recognised among other entries of the detail', async () => {
    const detail =
      '<detail><host>x</host><UnknownBook xmlns="urn:library"><isbn>0</isbn></UnknownBook></detail>';
    const fault = await fromPartner({ status: 500, body: fault11(detail) });
    expect(fault.message).toBe(
      'findBook failed with the fault NotFound (Client): No such book\n  detail: { isbn: "0" }',
    );
  });

  test('is read in the other SOAP version', async () => {
    const code =
      '<e:Code><e:Value>e:Sender</e:Value><e:Subcode><e:Value xmlns:x="urn:x"> x:Busy </e:Value></e:Subcode></e:Code>';
    const body = envelope(
      `<e:Fault>${code}<e:Reason><e:Text xml:lang="pt">Ocupado</e:Text></e:Reason></e:Fault>`,
      { version: SOAP_12 },
    );
    expect(await fromPartner({ status: 400, body })).toMatchObject({
      code: 'Sender',
      subcodes: ['Busy'],
      reason: 'Ocupado',
    });
  });

  test('keeps its secrets out of the message', async () => {
    const fault = await fromPartner({
      status: 500,
      body: fault11('<detail><password>hunter2</password></detail>'),
    });
    expect(fault.message).not.toContain('hunter2');
    expect(fault.detail).toEqual({ password: 'hunter2' });
  });

  test('keeps out the paths that the trace redacts too', async () => {
    const body = fault11('<detail><card><number>4111</number></card></detail>');
    const { url } = await rig.partner({ status: 500, body });
    const client = new WSClient(LIBRARY, { endpoint: url });
    client.trace.redact('card.number');
    const { message } = await faultOf(client.request('findBook', '0'));
    expect(message).toContain('detail: { card: { number: "[redacted]" } }');
  });
});

test('an interceptor records a fault with its name and detail', async () => {
  const interceptor = rig.stopping(new Interceptor());
  await interceptor.intercept().to(await rig.stopping(libraryMock()).start());
  await faultOf(new WSClient(interceptor.wsdlUrl).request('findBook', '0'));
  await interceptor.trace.waitFor({
    kind: 'fault',
    operation: 'findBook',
    body: { name: 'NotFound', detail: { isbn: '0' } },
  });
});
