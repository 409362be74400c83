import { Item, loadContract, MockResponse, WSClient, WSMock } from 'choreo-rehearsal';
import { BOOK, libraryMock } from '../../support/library-mock';
import { elementPart, smallWsdl, wrapper, type SmallWsdl } from '../../support/small-wsdl';
import { ENCODED, envelope, LIBRARY, send, SOAP_12, SoapRig } from '../../support/soap-rig';

const rig = new SoapRig();
const TEXT = (name: string): string => `<xs:element name="${name}" type="xs:string"/>`;
const FIND = '<findBook xmlns="urn:library"><isbn>85-359</isbn></findBook>';
const READER = '<Reader xmlns="urn:library"><card>7</card></Reader>';

async function pair(wsdl: SmallWsdl): Promise<{ mock: WSMock; client: WSClient }> {
  const mock = await rig.stopping(new WSMock('small', rig.files({ 'a.wsdl': smallWsdl(wsdl) }))).start();
  return { mock, client: new WSClient(mock.wsdlUrl) };
}

function sentBody({ trace }: WSMock): Item {
  return Item.fromXml(trace.messages[0]!.raw.toString()).getChild('Body');
}

describe('HTTP headers', () => {
  test.each([
    ['findBook', '"urn:library:findBook"'],
    ['reverse', '""'],
    ['donate', '""'],
  ])('SOAP 1.1 sends %s with SOAPAction: %s', async (operation, action) => {
    const { url, seen } = await rig.partner({ status: 202 });
    await new WSClient(LIBRARY, { endpoint: url, validate: false }).exchange(operation);
    const { rawHeaders, headers } = seen[0]!;
    expect(rawHeaders[rawHeaders.indexOf('SOAPAction') + 1]).toBe(action);
    expect(headers['content-type']).toBe('text/xml; charset=utf-8');
  });

  test('SOAP 1.2 puts the action in the media type, and a mock does without it', async () => {
    const { url, seen } = await rig.partner({ status: 202 });
    await new WSClient(LIBRARY, { endpoint: url, port: 'Soap12' }).exchange('findBook', '1');
    expect(seen[0]!.headers['content-type']).toBe(
      'application/soap+xml; charset=utf-8; action="urn:library:findBook"',
    );
    expect(seen[0]!.headers.soapaction).toBeUndefined();

    const mock = await rig.stopping(libraryMock()).start();
    const reply = await send(mock.url, envelope(FIND, { version: SOAP_12, header: READER }), {
      'content-type': 'application/soap+xml',
    });
    expect([reply.status, reply.headers['content-type']]).toEqual([
      200,
      'application/soap+xml; charset=utf-8',
    ]);
    expect(Item.fromXml(reply.text).namespace).toBe(SOAP_12);
  });

  test('a one-way operation is answered with 202 and no body', async () => {
    const mock = await rig.stopping(libraryMock()).start();
    const reply = await send(
      mock.url,
      envelope('<donate xmlns="urn:library"><title>Iracema</title></donate>'),
    );
    expect([reply.status, reply.text]).toEqual([202, '']);
    expect(() => mock.returnFor('donate', new MockResponse().replyWith('thanks'))).toThrow('one-way');
  });
});

describe('styles', () => {
  test('document/literal, wrapped and bare, and rpc/literal', async () => {
    const mock = await rig.stopping(libraryMock()).start();
    const client = new WSClient(mock.wsdlUrl, { soapHeaders: { Reader: { card: 7 } } });
    expect((await client.request('add', 2, 40)).value).toEqual({ sum: 42 });
    expect((await client.request('findBook', BOOK.isbn)).value).toEqual({ book: BOOK });
    expect((await client.request('shout', 'hey')).value).toBe('hey!');
    const parts = sentBody(mock).getChild('{urn:library}add').getChildren();
    expect(parts.map(({ namespace, name }) => namespace + name)).toEqual(['a', 'b']);
  });

  test('rpc/encoded', async () => {
    const lines = [{ title: 'Iracema', copies: 3 }];
    const mock = await rig.stopping(new WSMock('orders', ENCODED)).start();
    mock.returnFor('repeat', new MockResponse().whenReceive(lines, 2).replyWith([...lines, ...lines]));
    expect((await new WSClient(mock.wsdlUrl).request('repeat', lines, 2)).value).toEqual({
      repeated: [...lines, ...lines],
    });
    const call = sentBody(mock).getChild('repeat');
    expect(call.getAttribute('encodingStyle')).toBe('http://schemas.xmlsoap.org/soap/encoding/');
    expect(call.getChild('lines').getAttribute('arrayType')).toMatch(/:Line\[1\]$/);
  });

  test('multi-references beside the wrapper, whose name has no meaning', async () => {
    const body = envelope(`<o:result xmlns:o="urn:orders"><repeated href="#list"/></o:result>
      <multiRef id="list"><item href="#one"/><item href="#one"/></multiRef>
      <multiRef id="one"><copies>3</copies><title>Iracema</title></multiRef>`);
    const { url } = await rig.partner({ body });
    const reply = await new WSClient(ENCODED, { endpoint: url }).exchange('repeat', [], 1);
    expect(reply.body?.value).toEqual({ repeated: Array(2).fill({ title: 'Iracema', copies: 3 }) });
    expect(reply.violations).toEqual([]);
  });

  test('a document of several parts, and one of none', async () => {
    const { mock, client } = await pair({
      schema: TEXT('from') + TEXT('to'),
      operations: [
        { name: 'route', input: elementPart('from') + elementPart('to'), output: '' },
        { name: 'home', input: '', output: elementPart('to') + elementPart('from') },
      ],
    });
    mock.returnFor('route', new MockResponse().whenReceive({ to: 'Recife' }).replyWith({}));
    mock.returnFor('home', new MockResponse().replyWith({ from: 'a', to: 'b' }));

    expect((await client.request('route', 'Natal', 'Recife')).value).toEqual({});
    expect(
      sentBody(mock)
        .getChildren()
        .map(({ name }) => name),
    ).toEqual(['from', 'to']);
    const home = await client.request('home');
    expect([home.name, home.getChild('to').getContent()]).toEqual(['homeResponse', 'b']);
    expect((await client.request('route', mock.trace.messages[0]!.body)).value).toEqual({});
    mock.verify();
  });

  test('a part bound to a header or to a MIME attachment is not in the body', async () => {
    const boundInput = `<m:multipartRelated xmlns:m="http://schemas.xmlsoap.org/wsdl/mime/">
      <m:part><soap:body use="literal"/><soap:header message="a:In0" part="token" use="literal"/></m:part>
      <m:part><m:content part="photo" type="image/png"/></m:part></m:multipartRelated>`;
    const input =
      '<part name="token" type="xs:int"/><part name="who" type="xs:string"/><part name="photo" type="xs:base64Binary"/>';
    const { mock, client } = await pair({ style: 'rpc', operations: [{ name: 'tag', input, boundInput }] });
    mock.returnFor('tag', new MockResponse());
    await client.with({ soapHeaders: { token: 5 } }).request('tag', 'ana');
    const { body, soapHeaders } = mock.trace.messages[0]!;
    expect([body?.value, soapHeaders.token?.value]).toEqual([{ who: 'ana' }, 5]);
  });
});

describe('routing', () => {
  const shared: SmallWsdl = {
    schema: wrapper('Submit', TEXT('id')) + TEXT('other'),
    operations: [
      { name: 'open', input: elementPart('Submit'), action: 'urn:open' },
      { name: 'close', input: elementPart('Submit'), action: 'urn:close' },
      { name: 'note', input: elementPart('other') },
    ],
  };

  test.each([
    ['<other xmlns="urn:a"/>', '""', 'note'],
    ['<other xmlns="urn:a"/>', '"urn:open"', 'note'],
    ['<Submit xmlns="urn:a"><id/></Submit>', '"urn:close"', 'close'],
    ['<Submit xmlns="urn:a"><id/></Submit>', 'urn:close', 'close'],
  ])('%s with the action %s is %s', async (body, soapaction, operation) => {
    const { mock } = await pair(shared);
    await send(mock.url, envelope(body), { soapaction });
    expect([mock.trace.messages[0]!.operation, mock.trace.messages[0]!.violations]).toEqual([operation, []]);
  });

  test.each([
    ['<other xmlns="urn:b"/>', 'Its namespace should be "urn:a"'],
    ['<Sumbit xmlns="urn:a"/>', 'Did you mean "Submit"?'],
    ['', 'Body is empty'],
  ])('"%s" is for no operation', async (body, advice) => {
    const { mock } = await pair(shared);
    const reply = await send(mock.url, envelope(body));
    expect([reply.status, reply.text]).toEqual([500, expect.stringContaining(advice)]);
  });

  test('a wrong element under a known action, or a wrong SOAP version, is a violation', async () => {
    const { mock } = await pair(shared);
    await send(mock.url, envelope('<Submit xmlns="urn:b"><id xmlns="urn:a"/></Submit>'), {
      soapaction: '"urn:close"',
    });
    await send(mock.url, envelope('<other xmlns="urn:a"/>', { version: SOAP_12 }));
    const requests = mock.trace.messages.filter(({ kind }) => kind === 'request');
    expect(requests.map(({ operation, violations }) => [operation, violations[0]?.message])).toEqual([
      ['close', expect.stringContaining('urn:a')],
      ['note', 'the envelope is SOAP 1.2, but the contract binds note to SOAP 1.1'],
    ]);
  });

  test('overloads are told apart by their arguments, or by the name of their input', async () => {
    const output = '<part name="found" type="xs:string"/>';
    const { mock, client } = await pair({
      style: 'rpc',
      operations: [
        { name: 'find', input: '<part name="id" type="xs:int"/>', output },
        {
          name: 'find',
          input: '<part name="first" type="xs:string"/><part name="last" type="xs:string"/>',
          output,
        },
      ],
    });
    mock.returnFor('find', new MockResponse().whenReceive(7).replyWith('by id'));
    mock.returnFor('find', new MockResponse().whenReceive({ last: 'Ramos' }).replyWith('by name'));

    expect((await client.request('find', 7)).value).toEqual({ found: 'by id' });
    expect((await client.request('find', 'G', 'Ramos')).value).toEqual({ found: 'by name' });
    expect((await client.request('find1', { first: 'G', last: 'Ramos' })).value).toEqual({
      found: 'by name',
    });
    expect((await client.contract()).operations).toHaveLength(1);
    mock.verify();
  });
});

describe('ports and arguments', () => {
  test('a port is picked by its name, with its service, or by its binding', async () => {
    const contract = await loadContract(LIBRARY);
    const portOf = (port?: string): unknown => contract.operation('findBook', { port }).port;
    expect([undefined, 'Soap12', 'LibraryService/Soap12', 'Library12'].map(portOf)).toEqual([
      'Soap11',
      'Soap12',
      'Soap12',
      'Soap12',
    ]);
    expect(() => portOf('soap12')).toThrow('has no SOAP port "soap12". Did you mean "Soap12"?');
    expect(() => portOf('Rpc')).toThrow(
      'The port "Rpc" has no operation "findBook". It is at: Soap11, Soap12.',
    );
    expect(() => contract.operation('findbok')).toThrow(
      'LibraryService has no operation "findbok". Did you mean "findBook"?',
    );
  });

  test('an item is the whole message, or the field that it is named after', async () => {
    const mock = await rig.stopping(libraryMock()).start();
    const client = new WSClient(mock.wsdlUrl, { soapHeaders: { Reader: 7 } });
    const whole = Item.fromXml(FIND);
    for (const input of [whole, whole.getChild('isbn'), { isbn: whole.getChild('isbn') }]) {
      expect((await client.request('findBook', input)).value).toEqual({ book: BOOK });
    }
  });

  test('a lone matcher is for the first field, unless it is for an object', async () => {
    const mock = await rig.stopping(new WSMock('till', LIBRARY)).start();
    mock.returnFor('add', new MockResponse().whenReceive(expect.any(Number)).replyWith(1));
    mock.returnFor('add', new MockResponse().whenReceive(expect.objectContaining({ b: 2 })).replyWith(2));
    const client = new WSClient(mock.wsdlUrl);
    expect((await client.request('add', 0, 1)).value).toEqual({ sum: 1 });
    expect((await client.request('add', 0, 2)).value).toEqual({ sum: 2 });
  });

  test('too many arguments are refused, with the fields that there are', async () => {
    const client = new WSClient(LIBRARY, { endpoint: (await rig.partner({})).url });
    await expect(client.request('add', 1, 2, 3)).rejects.toThrow(
      'add takes at most 2 arguments (a, b), but was given 3.',
    );
    await expect(client.request('shout', 'a', 'b')).rejects.toThrow(
      'shout takes one argument, but was given 2.',
    );
  });
});
