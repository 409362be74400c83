import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { Interceptor, LimitError, ProtocolError, Service, WSClient } from 'choreo-rehearsal';
import { libraryMock } from '../../support/library-mock';
import { envelope, LIBRARY, send, SoapRig, type Canned } from '../../support/soap-rig';

const rig = new SoapRig();
const REPLY = envelope('<echo xmlns="urn:library">São</echo>');
const REQUEST = envelope('<phrase xmlns="urn:library">São</phrase>');
const declared = (encoding: string, xml: string): string =>
  `<?xml version="1.0" encoding="${encoding}"?>${xml}`;

async function shoutAt(answer: Canned, limits = {}): Promise<unknown> {
  const { url } = await rig.partner(answer);
  return (await new WSClient(LIBRARY, { endpoint: url, limits }).request('shout', 'x')).value;
}

describe.each<[string, string, (xml: string) => Buffer]>([
  ['UTF-8 with a byte order mark', '', (xml) => Buffer.from(`\uFEFF${xml}`)],
  ['UTF-16LE', '; charset=utf-16', (xml) => Buffer.from(`\uFEFF${xml}`, 'utf16le')],
  ['UTF-16BE', '', (xml) => Buffer.from(`\uFEFF${xml}`, 'utf16le').swap16()],
  ['ISO-8859-1 by the charset parameter', '; charset=ISO-8859-1', (xml) => Buffer.from(xml, 'latin1')],
  ['ISO-8859-1 by the declaration', '', (xml) => Buffer.from(declared('ISO-8859-1', xml), 'latin1')],
  ['a mark that overrules the parameter', '; charset=ISO-8859-1', (xml) => Buffer.from(`\uFEFF${xml}`)],
  [
    'a parameter that overrules the declaration',
    '; charset="iso-8859-1"',
    (xml) => Buffer.from(declared('UTF-8', xml), 'latin1'),
  ],
  [
    'CRLF, indentation and comments',
    '',
    (xml) => Buffer.from(`\r\n<!-- a -->${xml.replace(/<\/?e:Body>/g, '\r\n $&<!-- b -->\r\n')}`),
  ],
  [
    'a default namespace for the envelope',
    '',
    (xml) => Buffer.from(xml.replace(/(<\/?)e:/g, '$1').replace('xmlns:e', 'xmlns')),
  ],
  ['a character reference', '', (xml) => Buffer.from(xml.replace('ã', '&#xE3;'))],
])('an envelope in %s', (_, parameter, save) => {
  const headers = { 'content-type': `text/xml${parameter}` };

  test('is read by the client', async () => {
    expect(await shoutAt({ headers, body: save(REPLY) })).toBe('São');
  });

  test('is read by the mock', async () => {
    const mock = await rig.stopping(libraryMock()).start();
    expect((await send(mock.url, save(REQUEST), headers)).text).toContain('>São!<');
  });
});

test.each([
  ['gzip', gzipSync],
  ['deflate', deflateSync],
  ['deflate', deflateRawSync],
  ['br', brotliCompressSync],
])('a chunked %s reply is decoded for assertions, and passed on as it was sent', async (coding, compress) => {
  const answer = { headers: { 'content-encoding': coding }, body: compress(REPLY) };
  expect(await shoutAt(answer)).toBe('São');

  const { url } = await rig.partner(answer);
  const interceptor = rig.stopping(new Interceptor());
  await interceptor.intercept().to(new Service(LIBRARY, { endpoint: url }));
  const passed = await send(interceptor.url, REQUEST);
  expect(passed.headers['content-encoding']).toBe(coding);
  expect(passed.body.equals(answer.body)).toBe(true);
  await interceptor.trace.waitFor({ kind: 'response', body: 'São' });
});

describe('a reply that cannot be read', () => {
  test.each<[string, Canned, string]>([
    ['HTML', { status: 502, body: '<!DOCTYPE html><html><p>Bad gateway' }, 'HTML page'],
    ['JSON', { body: '{"echo":1}' }, 'does not start with "<"'],
    ['other XML', { body: '<echo/>' }, 'its root is echo'],
    ['empty', { body: '' }, 'is empty'],
    ['cut short', { body: REPLY.slice(0, -20) }, 'line 1'],
    ['without a Body', { body: REPLY.replaceAll('e:Body', 'Body') }, 'has no Body'],
    ['with a DOCTYPE', { body: `<!DOCTYPE e [<!ENTITY x "y">]>${REPLY}` }, 'DOCTYPE'],
    [
      'in an unknown charset',
      { headers: { 'content-type': 'text/xml; charset=klingon' }, body: REPLY },
      '"klingon"',
    ],
    [
      'not the gzip it claims to be',
      { headers: { 'content-encoding': 'gzip' }, body: REPLY },
      'not valid gzip',
    ],
    ['HTTP 500 with no fault', { status: 500, body: REPLY }, 'holds no fault'],
  ])('%s is a ProtocolError', async (_, answer, cause) => {
    const failure = shoutAt(answer);
    await expect(failure).rejects.toThrow(ProtocolError);
    await expect(failure).rejects.toThrow(cause);
  });

  test.each<[string, Canned, string]>([
    ['size', { body: envelope(' '.repeat(60_000)) }, 'limits.maxBodyBytes'],
    [
      'size after decompression',
      { headers: { 'content-encoding': 'gzip' }, body: gzipSync(envelope(' '.repeat(60_000))) },
      'after decompression',
    ],
    ['depth', { body: envelope('<a>'.repeat(30) + '</a>'.repeat(30)) }, 'limits.maxDepth'],
  ])('past the limit on %s names it', async (_, answer, cause) => {
    const failure = shoutAt(answer, { maxBodyBytes: 50_000, maxDepth: 20 });
    await expect(failure).rejects.toThrow(LimitError);
    await expect(failure).rejects.toThrow(cause);
  });
});
