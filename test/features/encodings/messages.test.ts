import { readFileSync } from 'node:fs';
import { Interceptor, ProtocolError, RSClient, Service, UsageError, WSClient } from 'choreo-rehearsal';
import { libraryMock } from '../../support/library-mock';
import { envelope, LIBRARY, send, SoapRig } from '../../support/soap-rig';

const rig = new SoapRig();
const latin1 = (text) => Buffer.from(text, 'latin1');
const utf16 = (text) => Buffer.from(text, 'utf16le');
const declared = (encoding, xml) => `<?xml version="1.0" encoding="${encoding}"?>${xml}`;

async function replyIn(type, body) {
  const { url } = await rig.partner({ headers: { 'content-type': type }, body });
  return await new RSClient({ endpoint: url }).exchange('GET /a');
}

test.each([
  ['text/plain; charset=windows-1252', latin1('\x80\x93'), '€“'],
  ['text/plain; charset=ISO-8859-1', latin1('\x80\xe9'), '\x80é'],
  ['text/plain; charset=utf-16', utf16('né').swap16(), 'né'],
  ['text/plain', Buffer.from('a real \uFFFD'), 'a real \uFFFD'],
  ['text/plain; charset=utf-16le', utf16('\uFFFD\uFFFD'), '\uFFFD\uFFFD'],
  ['text/plain', Buffer.from(declared('ISO-8859-1', 'é')), declared('ISO-8859-1', 'é')],
  ['application/json; charset=ISO-8859-1', latin1('"é"'), 'é'],
  [
    'application/x-www-form-urlencoded; charset=ISO-8859-1',
    latin1('n=caf%E9+cr%E8me%26'),
    { n: 'café crème&' },
  ],
  ['application/x-www-form-urlencoded; charset=Shift_JIS', latin1('n=%83A%83C&m=1'), { n: 'アイ', m: '1' }],
  ['application/x-www-form-urlencoded', latin1('n=caf%c3%a9%2B'), { n: 'café+' }],
  ['application/json', Buffer.from('\uFEFF"é"'), 'é'],
  ['application/xml', latin1(declared('ISO-8859-1', '<a>é</a>')), 'é'],
  ['application/xml; charset=utf-16', utf16('<a>é</a>'), 'é'],
])('a reply in %s is read as its format states', async (type, bytes, value) => {
  const reply = await replyIn(type, bytes);
  expect([reply.body.value, reply.violations]).toEqual([value, []]);
});

test.each([
  ['application/json', latin1('{\n "a": "é"}'), /UTF-8, the encoding that applies.* line 2, column 8/],
  ['application/x-www-form-urlencoded', latin1('n=caf%E9'), /not valid UTF-8/],
  ['application/json', utf16('{"a":1}'), /UTF-16LE without a byte order mark/],
  ['text/plain', Buffer.concat([Buffer.from('\uFFFD é'), latin1('é')]), /UTF-8.* line 1, column 4/],
  ['text/plain; charset=us-ascii', latin1('né'), /us-ascii, the encoding that its charset.* column 2/],
  ['text/plain; charset=windows-1252', latin1('n\x9d'), /windows-1252.* column 2/],
  ['text/plain; charset=utf-16le', latin1('a\0b'), /utf-16le.* column 2/],
  ['text/plain; charset=utf-16le', utf16('a\ud800b'), /utf-16le.* column 2/],
  ['text/plain; charset=base64', latin1('abc'), /"base64".* not known/],
  [
    'application/xml',
    Buffer.from(declared('utf-16', '<a/>')),
    /utf-16, the encoding that its XML declaration/,
  ],
  [
    'multipart/form-data; boundary=b',
    latin1('--b\r\ncontent-disposition: form-data; name="city"\r\n\r\nSão\r\n--b--'),
    /part "city" that is not valid UTF-8/,
  ],
])(
  'a reply that is not in the encoding of %s is a violation, with its bytes kept',
  async (type, bytes, cause) => {
    const reply = await replyIn(type, bytes);
    expect(reply.violations).toEqual([{ path: 'body', message: expect.stringMatching(cause) }]);
    expect([reply.raw, reply.body]).toEqual([bytes, undefined]);
  },
);

describe('an envelope whose bytes do not fit', () => {
  test('fails the call', async () => {
    const { url } = await rig.partner({ body: latin1(envelope('\n<echo xmlns="urn:library">São</echo>')) });
    const call = new WSClient(LIBRARY, { endpoint: url }).request('shout', 'x');
    await expect(call).rejects.toThrow(ProtocolError);
    await expect(call).rejects.toThrow(/not valid UTF-8.* line 2, column 28/);
  });

  test('is refused by a mock', async () => {
    const mock = await rig.stopping(libraryMock()).start();
    const { text } = await send(mock.url, latin1(envelope('<phrase xmlns="urn:library">São</phrase>')));
    expect(text).toMatch(/Fault.*not valid UTF-8/);
    expect(() => mock.verify()).toThrow('not valid UTF-8');
  });
});

const XML = envelope('<x><password>größe-hush-4711</password></x>');
const JSON_TEXT = '{"password":"größe-hush-4711"}';

test.each([
  ['Latin-1 XML', LIBRARY, 'text/xml', latin1(XML)],
  ['UTF-16 XML with no mark', LIBRARY, 'text/xml', utf16(XML)],
  ['UTF-16 XML with a stray byte', LIBRARY, 'text/xml', Buffer.concat([latin1('\xff\xfe!'), utf16(XML)])],
  ['UTF-8 XML that is labelled UTF-16', LIBRARY, 'text/xml; charset=utf-16le', Buffer.from(XML)],
  ['XML in an unknown charset', LIBRARY, 'text/xml; charset=klingon', latin1(XML)],
  ['Latin-1 JSON', undefined, 'application/json', latin1(JSON_TEXT)],
  ['UTF-16 JSON with no mark', undefined, 'application/json', utf16(JSON_TEXT).swap16()],
  ['a Latin-1 form', undefined, 'application/x-www-form-urlencoded', latin1('password=größe-hush-4711')],
])('%s passes an interceptor unchanged, and its secret is not saved', async (_, contract, type, bytes) => {
  const { url, seen } = await rig.partner({ status: 202 });
  const interceptor = rig.stopping(new Interceptor());
  await interceptor.intercept().to(new Service(contract, { endpoint: url }));
  await send(interceptor.url, bytes, { 'content-type': type });
  const [request] = interceptor.trace.messages;
  expect([seen[0].body, request.raw]).toEqual([bytes, bytes]);
  expect(request.violations[0].message).toMatch(/not valid|not known/);

  const file = rig.files({ 'a.jsonl': '' });
  await interceptor.trace.save(file);
  const saved = readFileSync(file, 'utf8');
  expect(saved).toContain('[redacted]');
  expect(saved).not.toContain('base64');
  expect(`${saved}${JSON.stringify(request)}${request}`.replaceAll('\\u0000', '')).not.toContain('hush');
});

describe('a request that we write', () => {
  async function sentAs(type, body) {
    const { url, seen } = await rig.partner({ status: 204 });
    await new RSClient({ endpoint: url }).post('/a', body, { headers: { 'content-type': type } });
    return seen[0].body;
  }

  test('is in the encoding that its XML declares', async () => {
    const xml = declared('ISO-8859-1', '<a>é</a>');
    expect(await sentAs('application/xml', xml)).toEqual(latin1(xml));
  });

  test('is JSON that reads the same with its charset or without', async () => {
    expect(await sentAs('application/json; charset=ISO-8859-1', { a: 'é' })).toEqual(
      latin1('{"a":"\\u00e9"}'),
    );
  });

  test('is a form with the bytes of its charset', async () => {
    const sent = await sentAs('application/x-www-form-urlencoded; charset=ISO-8859-1', { n: 'café' });
    expect(String(sent)).toBe('n=caf%E9');
  });

  test('is an envelope in the charset of its content type', async () => {
    const { url, seen } = await rig.partner({ status: 202 });
    const client = new WSClient(LIBRARY, {
      endpoint: url,
      headers: { 'Content-Type': 'text/xml; charset=ISO-8859-1' },
    });

    await client.request('shout', 'São').catch(() => {});

    expect(seen[0].body.toString('latin1')).toMatch(/^<\?xml version="1.0" encoding="ISO-8859-1"\?>.*>São</);
    await expect(client.request('shout', '5 €')).rejects.toThrow('ISO-8859-1 cannot hold');
  });

  test('is refused if its charset cannot hold it', async () => {
    const sending = sentAs('text/plain; charset=ISO-8859-1', '5 €');
    await expect(sending).rejects.toThrow(UsageError);
    await expect(sending).rejects.toThrow('ISO-8859-1 cannot hold the character at position 3');
  });
});
