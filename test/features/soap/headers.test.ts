import { Item, MockResponse, WSClient, WSMock } from 'choreo-rehearsal';
import { BOOK, libraryMock } from '../../support/library-mock';
import { echoWsdl } from '../../support/small-wsdl';
import { envelope, LIBRARY, send, SoapRig } from '../../support/soap-rig';

const rig = new SoapRig();
const WSA = 'http://www.w3.org/2005/08/addressing';
const textsOf = (headers: Readonly<Record<string, Item>>): Record<string, string> =>
  Object.fromEntries(Object.entries(headers).map(([name, item]) => [name, item.getContent()]));

describe('SOAP headers', () => {
  test.each([
    ['its element', { Reader: { card: 7 } }],
    ['its part', { reader: { card: 7 } }],
    ['its qualified name', { '{urn:library}Reader': { card: 7 } }],
    ['an item', [Item.fromXml('<Reader xmlns="urn:library"><card>7</card></Reader>')]],
  ])('a header given by %s is matched, and the reply has one too', async (_, soapHeaders) => {
    const mock = await rig.stopping(libraryMock()).start();
    const reply = await new WSClient(mock.wsdlUrl, { soapHeaders }).exchange('findBook', BOOK.isbn);
    expect(reply.soapHeaders.Quota?.value).toEqual({ remaining: 6 });
  });

  test('a header that only the schema knows is typed, and any other is kept as text', async () => {
    const mock = await rig.stopping(libraryMock()).start();
    const soapHeaders = {
      '{urn:library}Quota': { remaining: 1 },
      other: Item.fromXml('<hop xmlns="urn:x">2</hop>'),
    };
    await new WSClient(mock.wsdlUrl, { soapHeaders }).request('shout', 'x');
    const { Quota, hop } = mock.trace.messages[0]!.soapHeaders;
    expect([Quota?.value, hop?.value]).toEqual([{ remaining: 1 }, '2']);
  });

  test('a wrong header is refused before it is sent', async () => {
    const client = new WSClient(LIBRARY, { endpoint: (await rig.partner({})).url });
    const call = (soapHeaders: Record<string, unknown>): Promise<Item> =>
      client.with({ soapHeaders }).request('findBook', '1');
    await expect(call({ Raeder: {} })).rejects.toThrow(/soapHeaders.Raeder: .*Did you mean "Reader"\?/);
    await expect(call({ Reader: { card: 'x' } })).rejects.toThrow('soapHeaders.Reader.card: ');
  });

  test("SOAP's own attributes break no schema, and a bad value does", async () => {
    const mock = await rig.stopping(libraryMock()).start();
    const header = '<Reader xmlns="urn:library" e:mustUnderstand="1"><card>x</card></Reader>';
    await send(mock.url, envelope('<findBook xmlns="urn:library"><isbn>1</isbn></findBook>', { header }));
    const { violations, soapHeaders } = mock.trace.messages[0]!;
    expect(violations.map(({ path }) => path)).toEqual(['soapHeaders.Reader.card']);
    expect(soapHeaders.Reader?.getAttribute('mustUnderstand')).toBe('1');
  });
});

describe('WS-Addressing', () => {
  test('a reply relates to its request, and both are in one conversation', async () => {
    const mock = await rig.stopping(libraryMock()).start();
    const client = new WSClient(mock.wsdlUrl, { addressing: { messageId: 'urn:m:1&2' } });
    const reply = await client.exchange('shout', 'x');

    expect(textsOf(mock.trace.messages[0]!.soapHeaders)).toEqual({
      Action: 'urn:library:shout',
      MessageID: 'urn:m:1&2',
      To: mock.url,
      ReplyTo: `${WSA}/anonymous`,
    });
    expect(textsOf(reply.soapHeaders)).toMatchObject({
      Action: 'urn:library:Hall:shoutResponse',
      RelatesTo: 'urn:m:1&2',
    });
    await mock.trace.waitFor({ kind: 'response', conversation: 'urn:m:1&2' });
  });

  test('a later message joins the conversation through RelatesTo', async () => {
    const mock = await rig.stopping(libraryMock()).start();
    for (const addressing of [{ messageId: 'urn:first' }, { relatesTo: 'urn:first' }, true]) {
      await new WSClient(mock.wsdlUrl, { addressing }).request('donate', 'Iracema');
    }
    const [first, related, other] = mock.trace.messages.filter(({ kind }) => kind === 'request');
    expect(related!.conversation).toBe(first!.conversation);
    expect(other!.conversation).not.toBe(first!.conversation);
  });

  test.each([
    ['0', 'urn:library:Library:findBook:Fault:NotFound'],
    ['unstubbed', `${WSA}/soap/fault`],
  ])('the fault for %s relates to its request too', async (isbn, Action) => {
    const mock = await rig.stopping(libraryMock()).start();
    const reply = await new WSClient(mock.wsdlUrl, { addressing: { messageId: 'urn:m' } }).exchange(
      'findBook',
      isbn,
    );
    expect(textsOf(reply.soapHeaders)).toMatchObject({ Action, RelatesTo: 'urn:m' });
  });

  const policy = (assertion: string): object => ({
    inDefinitions: `<p:Policy xmlns:p="http://www.w3.org/ns/ws-policy" Id="P"><p:All>${assertion}</p:All></p:Policy>`,
    inBinding: '<p:PolicyReference xmlns:p="http://www.w3.org/ns/ws-policy" URI="#P"/>',
  });
  const METADATA = 'xmlns="http://www.w3.org/2007/05/addressing/metadata"';
  const OLD = 'http://schemas.xmlsoap.org/ws/2004/08/addressing';

  test.each([
    [
      'UsingAddressing',
      { inBinding: '<UsingAddressing xmlns="http://www.w3.org/2006/05/addressing/wsdl"/>' },
      WSA,
    ],
    ['a policy', policy(`<Addressing ${METADATA}/>`), WSA],
    ['the policy of 2004', policy(`<UsingAddressing xmlns="${OLD}/policy"/>`), OLD],
    ['an optional policy', policy(`<Addressing ${METADATA} p:Optional="true"/>`), undefined],
    ['nothing', {}, undefined],
  ])('a contract with %s decides whether it is used', async (_, more, namespace) => {
    const mock = await rig.stopping(new WSMock('shop', rig.files({ 'a.wsdl': echoWsdl('', more) }))).start();
    mock.returnFor('echo', new MockResponse().replyWith({}));
    const client = new WSClient(mock.wsdlUrl);
    expect((await client.exchange('echo')).soapHeaders.RelatesTo?.namespace).toBe(namespace);
    expect((await client.with({ addressing: false }).exchange('echo')).soapHeaders).toEqual({});
  });
});
