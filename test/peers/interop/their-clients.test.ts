import { readdirSync } from 'node:fs';
import path from 'node:path';
import { Interceptor, MockResponse, Service, WSMock, type Message } from 'choreo-rehearsal';
import { BOOK, libraryMock, REVERSED_BYTES } from '../../support/library-mock';
import { ENCODED, SoapRig } from '../../support/soap-rig';
import { compileJava, fixture, jaxWsClassPath, PYTHON, QUICK_JVM, run, scratchFolder } from './programs';

const rig = new SoapRig();
const classes = scratchFolder();

const AT_EACH_PORT = {
  title: BOOK.title,
  price: '12.5',
  authors: BOOK.author,
  remaining: 6,
  reversed: REVERSED_BYTES.toString('hex'),
  reason: 'No such book',
  unknown: '0',
};
const RESULTS = { Soap11: AT_EACH_PORT, Soap12: AT_EACH_PORT, echo: 'olá <&>!', sum: 42 };

function mediaTypes(messages: readonly Message[], operation: string): string[] {
  const found = messages.filter((message) => message.operation === operation);
  return found.map(({ headers }) => String(headers['content-type']).split(';')[0]!);
}

beforeAll(async () => {
  await using mock = await libraryMock().start();
  await run(
    'wsimport',
    '-quiet',
    '-extension',
    '-XadditionalHeaders',
    '-Xnocompile',
    '-p',
    'library',
    '-s',
    classes,
    '-d',
    classes,
    mock.wsdlUrl,
  );
  const stubs = readdirSync(path.join(classes, 'library')).map((name) => path.join(classes, 'library', name));
  await compileJava(classes, fixture('JaxWsClient.java'), ...stubs);
});

describe.each(['directly', 'through an interceptor'])('%s', (route) => {
  /** Runs a client against the mock, and gives what it printed and the messages on its route. */
  async function exercise(
    mock: WSMock,
    client: (wsdlUrl: string) => Promise<string>,
  ): Promise<{ printed: unknown; messages: readonly Message[] }> {
    await rig.stopping(mock).start();
    const front =
      route === 'directly'
        ? mock
        : await rig.stopping(new Interceptor()).intercept().to(new Service(mock.wsdlUrl));
    const printed: unknown = JSON.parse(await client(front.wsdlUrl));
    await front.trace.settled({ quietFor: 0 });
    mock.verify();
    const { messages } = front.trace;
    const requests = (all: readonly Message[]): unknown[] =>
      all.filter(({ kind }) => kind === 'request').map(({ operation, body }) => [operation, body?.value]);
    // In any order, since PHP does not wait for the answer to a one-way request.
    expect(requests(messages)).toEqual(expect.arrayContaining(requests(mock.trace.messages)));
    expect(requests(messages)).toHaveLength(requests(mock.trace.messages).length);
    expect(messages.flatMap(({ violations }) => violations)).toEqual([]);
    return { printed, messages };
  }

  test('zeep calls a mock', async () => {
    const { printed, messages } = await exercise(libraryMock({ mtom: true }), (url) =>
      run(PYTHON, fixture('zeep_client.py'), url),
    );
    expect(printed).toEqual(RESULTS);
    expect(mediaTypes(messages, 'reverse')).toEqual([
      'text/xml',
      'multipart/related',
      'application/soap+xml',
      'multipart/related',
    ]);
    const { soapHeaders } = messages.find(({ operation }) => operation === 'add')!;
    expect(soapHeaders.Security?.getChild('UsernameToken').getChild('Username').getContent()).toBe('ana');
    expect(messages.at(-1)?.soapHeaders.RelatesTo?.getContent()).toBe(soapHeaders.MessageID!.getContent());
  });

  test("PHP's SoapClient calls a mock", async () => {
    const { printed, messages } = await exercise(libraryMock(), (url) =>
      run('php', fixture('php-client.php'), url),
    );
    expect(printed).toEqual(RESULTS);
    expect(mediaTypes(messages, 'reverse')).toEqual([
      'text/xml',
      'text/xml',
      'application/soap+xml',
      'application/soap+xml',
    ]);
    expect(messages.find(({ operation }) => operation === 'add')?.headers['content-encoding']).toBe('gzip');
  });

  test("PHP's SoapClient calls an rpc/encoded mock, with a multi-reference", async () => {
    const line = { title: 'Iracema', copies: 3 };
    const repeated = [line, line, line, line];
    const mock = new WSMock('orders', ENCODED);
    mock.returnFor('repeat', new MockResponse().whenReceive([line, line], 2).replyWith(repeated));
    const { printed, messages } = await exercise(mock, (url) =>
      run('php', fixture('php-client.php'), url, 'encoded'),
    );
    expect(printed).toEqual(repeated);
    expect(messages[0]?.raw.toString()).toContain('href="#ref1"');
  });

  test('a JAX-WS client calls a mock', async () => {
    const { printed, messages } = await exercise(libraryMock(), (url) =>
      run('java', ...QUICK_JVM, '-cp', jaxWsClassPath(classes), 'JaxWsClient', url),
    );
    expect(printed).toEqual(RESULTS);
    expect(mediaTypes(messages, 'reverse')).toEqual(Array(4).fill('multipart/related'));
  });
});
