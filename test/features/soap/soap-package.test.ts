import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import { Interceptor, Service, WSClient } from 'choreo-rehearsal';
import * as soap from 'soap';
import { AWKWARD_BYTES, BOOK, libraryMock, REVERSED_BYTES } from '../../support/library-mock';
import { LIBRARY, SoapRig } from '../../support/soap-rig';

const rig = new SoapRig();

type Port = Record<
  string,
  (input: unknown, done: (error: unknown, result: unknown, raw: string, header: unknown) => void) => void
>;

function call(
  client: soap.Client,
  port: string,
  operation: string,
  input: unknown,
): Promise<{ error: unknown; result: unknown; header: unknown }> {
  const { [port]: operations } = client.LibraryService as Record<string, Port>;
  return new Promise((resolve) =>
    operations![operation]!(input, (error, result, _, header) => resolve({ error, result, header })),
  );
}

async function soapServer(forceSoap12Headers: boolean): Promise<string> {
  const library = {
    findBook({ isbn }: { isbn: string }, _: unknown, headers: { Reader: { card: string } }): unknown {
      if (isbn !== '0') return { book: { ...BOOK, isbn: `${isbn}/${headers.Reader.card}` } };
      const Fault = forceSoap12Headers
        ? { Code: { Value: 'soap:Sender' }, Reason: { Text: 'No such book' }, statusCode: 400 }
        : { faultcode: 'soap:Client', faultstring: 'No such book', statusCode: 500 };
      throw Object.assign(new Error('No such book'), { Fault });
    },
    donate: () => undefined,
  };
  const server = http.createServer();
  const url = await rig.listen(server);
  const services = { LibraryService: { Soap11: library, Soap12: library } };
  const options = {
    path: '/soap11',
    services,
    xml: readFileSync(LIBRARY, 'utf8'),
    uri: LIBRARY,
    forceSoap12Headers,
  };
  const listener = soap.listen(server, { ...options, callback: () => server.emit('ready') });
  await once(server, 'ready');
  listener.addSoapHeader('<Quota xmlns="urn:library"><remaining>6</remaining></Quota>');
  return `${url}/soap11`;
}

describe.each([
  ['Soap11', 'directly'],
  ['Soap12', 'directly'],
  ['Soap11', 'through an interceptor'],
  ['Soap12', 'through an interceptor'],
])('at %s, %s', (port, route) => {
  const forceSoap12Headers = port === 'Soap12';
  const isDirect = route === 'directly';

  test("the soap package's client calls a mock", async () => {
    const mock = await rig.stopping(libraryMock()).start();
    const interceptor = rig.stopping(new Interceptor());
    await interceptor.intercept().to(new Service(mock.wsdlUrl));
    const client = await soap.createClientAsync((isDirect ? mock : interceptor).wsdlUrl, {
      forceSoap12Headers,
      disableCache: true,
    });
    client.addSoapHeader('<Reader xmlns="urn:library"><card>7</card></Reader>');

    expect(await call(client, port, 'findBook', { isbn: BOOK.isbn })).toMatchObject({
      result: { book: BOOK },
      header: { Quota: {} },
    });
    expect((await call(client, port, 'findBook', { isbn: '0' })).error).toMatchObject({
      message: expect.stringContaining('No such book'),
    });
    expect((await call(client, port, 'reverse', { data: AWKWARD_BYTES.toString('base64') })).result).toEqual({
      reversed: REVERSED_BYTES.toString('base64'),
    });
    expect((await call(client, port, 'donate', { title: 'Iracema' })).error).toBeNull();
    if (!forceSoap12Headers)
      expect((await call(client, 'Rpc', 'add', { a: 2, b: 40 })).result).toEqual({ sum: 42 });
    expect(interceptor.getInterceptedMessages()).toHaveLength(isDirect ? 0 : mock.trace.messages.length / 2);
  });

  test("the client calls the soap package's server", async () => {
    const endpoint = await soapServer(forceSoap12Headers);
    const interceptor = rig.stopping(new Interceptor());
    await interceptor.intercept().to(new Service(LIBRARY, { endpoint }));
    const client = new WSClient(LIBRARY, {
      endpoint: isDirect ? endpoint : interceptor.url,
      port,
      soapHeaders: { Reader: { card: 7 } },
    });

    const reply = await client.exchange('findBook', '1');
    expect(reply.body?.value).toEqual({ book: { ...BOOK, isbn: '1/7' } });
    expect(reply.soapHeaders.Quota?.value).toEqual({ remaining: 6 });
    await expect(client.request('findBook', '0')).rejects.toMatchObject({
      code: forceSoap12Headers ? 'Sender' : 'Client',
      reason: 'No such book',
    });
    await client.request('donate', 'Iracema');
    expect(interceptor.getInterceptedMessages().map(({ name }) => name)).toEqual(
      isDirect ? [] : ['findBook', 'findBook', 'donate'],
    );
  });
});
