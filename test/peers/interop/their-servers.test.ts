import path from 'node:path';
import { Interceptor, Service, SoapFault, WSClient, type ClientOptions } from 'choreo-rehearsal';
import { AWKWARD_BYTES, BOOK, REVERSED_BYTES } from '../../support/library-mock';
import { LIBRARY, SoapRig } from '../../support/soap-rig';
import {
  compileJava,
  fixture,
  jaxWsClassPath,
  PYTHON,
  QUICK_JVM,
  run,
  scratchFolder,
  serve,
  type RunningServer,
} from './programs';

const rig = new SoapRig();
const classes = scratchFolder();
const READER = { soapHeaders: { Reader: { card: 7 } } };

const STARTERS = {
  Spyne: () => serve(PYTHON, [fixture('spyne_server.py')]),
  PHP: () =>
    serve('php', ['-S', '127.0.0.1:0', fixture('php-server.php')], { CONTRACTS: path.dirname(LIBRARY) }),
  async 'JAX-WS'() {
    await compileJava(classes, fixture('JaxWsServer.java'));
    // Debian's runtime cannot make the wrapper classes by itself.
    await run('wsgen', '-cp', jaxWsClassPath(classes), '-d', classes, 'server.JaxWsServer$Library');
    return await serve('java', [...QUICK_JVM, '-cp', jaxWsClassPath(classes), 'server.JaxWsServer']);
  },
};
type Stack = keyof typeof STARTERS;

const servers = new Map<Stack, RunningServer>();
beforeAll(async () => {
  for (const stack of Object.keys(STARTERS) as Stack[]) servers.set(stack, await STARTERS[stack]());
});
afterAll(() => Promise.all([...servers.values()].map((server) => server.stop())));

describe.each(['directly', 'through an interceptor'])('%s', (route) => {
  let interceptor: Interceptor | undefined;

  /** Spyne and JAX-WS publish WSDLs of their own making; PHP serves ours. */
  async function clientOf(stack: Stack, place: string, options: ClientOptions = {}): Promise<WSClient> {
    const endpoint = `${servers.get(stack)!.url}/${place}`;
    const service =
      stack === 'PHP'
        ? new Service(path.join(path.dirname(LIBRARY), `${place}.wsdl`), { endpoint })
        : new Service(`${endpoint}?wsdl`);
    interceptor =
      route === 'directly' ? undefined : await rig.stopping(new Interceptor()).intercept().to(service);
    return new WSClient(interceptor?.wsdlUrl ?? service, options);
  }

  function expectValidAndRecorded({ trace }: WSClient): void {
    const outline = ({ messages }: typeof trace): unknown =>
      messages.map(({ kind, operation, body }) => [kind, operation, body?.value]);
    expect(trace.messages.flatMap(({ violations }) => violations)).toEqual([]);
    if (interceptor) expect(outline(interceptor.trace)).toEqual(outline(trace));
  }

  describe.each<[Stack, string, string, ClientOptions]>([
    ['Spyne', '1.1', 'soap11', {}],
    ['Spyne', '1.2', 'soap12', {}],
    ['PHP', '1.1', 'library', { port: 'Soap11' }],
    ['PHP', '1.2', 'library', { port: 'Soap12' }],
    ['JAX-WS', '1.1', 'soap11', {}],
    ['JAX-WS', '1.2', 'soap12', {}],
  ])('the client calls %s in SOAP %s', (stack, version, place, options) => {
    test('with headers both ways', async () => {
      const client = await clientOf(stack, place, { ...options, ...READER });
      const reply = await client.exchange('findBook', BOOK.isbn);
      expect(reply.body?.value).toEqual({ book: BOOK });
      expect(reply.soapHeaders.Quota?.value).toEqual({ remaining: 6 });
      expect(reply.headers['content-type']).toContain(
        version === '1.1' ? 'text/xml' : 'application/soap+xml',
      );
      expectValidAndRecorded(client);
    });

    test('and gets a fault', async () => {
      const client = await clientOf(stack, place, { ...options, ...READER });
      const failure = client.request('findBook', '0');
      await expect(failure).rejects.toThrow(SoapFault);
      await expect(failure).rejects.toMatchObject({
        reason: 'No such book',
        detail: { isbn: '0' },
        faultName: stack === 'Spyne' ? undefined : 'NotFound',
      });
      expectValidAndRecorded(client);
    });

    test('with bytes', async () => {
      const client = await clientOf(stack, place, { ...options, mtom: stack === 'JAX-WS' });
      expect((await client.request('reverse', AWKWARD_BYTES)).value).toEqual({ reversed: REVERSED_BYTES });
      const packaged = client.trace.messages.map(({ headers }) =>
        /^multipart/.test(String(headers['content-type'])),
      );
      expect(packaged).toEqual([stack === 'JAX-WS', stack === 'JAX-WS']);
      expectValidAndRecorded(client);
    });

    if (stack === 'Spyne') return;
    test('one way', async () => {
      const client = await clientOf(stack, place, options);
      expect((await client.exchange('donate', 'Iracema')).status).toBe(202);
      expectValidAndRecorded(client);
    });
  });

  test.each<[Stack, string]>([
    ['Spyne', 'soap11'],
    ['PHP', 'library'],
    ['JAX-WS', 'bare'],
  ])('the client calls %s in the bare style', async (stack, place) => {
    const client = await clientOf(stack, place);
    expect((await client.request('shout', 'olá <&>')).value).toBe('olá <&>!');
    expectValidAndRecorded(client);
  });

  test.each<[Stack, string]>([
    ['PHP', 'library'],
    ['JAX-WS', 'rpc'],
  ])('the client calls %s in rpc/literal', async (stack, place) => {
    const client = await clientOf(stack, place);
    expect((await client.request('add', 2, 40)).value).toEqual({ sum: 42 });
    expectValidAndRecorded(client);
  });

  test('the client calls PHP in rpc/encoded, and follows its multi-references', async () => {
    const line = { title: 'Iracema', copies: 3 };
    const client = await clientOf('PHP', 'encoded');
    const reply = await client.exchange('repeat', [line], 3);
    expect(reply.body?.value).toEqual({ repeated: [line, line, line] });
    expect(reply.raw.toString()).toContain('href="#ref1"');
    expectValidAndRecorded(client);
  });

  test("JAX-WS refuses a call without the WS-Addressing that its WSDL's policy asks for", async () => {
    const client = await clientOf('JAX-WS', 'soap12', { addressing: false });
    await expect(client.request('reverse', AWKWARD_BYTES)).rejects.toMatchObject({
      code: 'Sender',
      subcodes: expect.arrayContaining(['MessageAddressingHeaderRequired']),
    });
  });
});
