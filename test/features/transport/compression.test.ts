import zlib from 'node:zlib';
import { MockResponse } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { send } from '../../support/soap-rig';
import { priceReply, priceRequest, StoreRig } from '../../support/store-rig';

const rig = new StoreRig();

const CODINGS = [
  ['gzip', zlib.gzipSync, zlib.gunzipSync],
  ['deflate', zlib.deflateSync, zlib.inflateSync],
  ['br', zlib.brotliCompressSync, zlib.brotliDecompressSync],
] as const;

test.each<readonly [string, (text: string) => Buffer]>([
  ...CODINGS.map(([coding, deflate]) => [coding, deflate] as const),
  ['Deflate', zlib.deflateRawSync],
  ['gzip, br', (text) => zlib.brotliCompressSync(zlib.gzipSync(text))],
])(
  'a chunked reply in %s is decoded for assertions, and reaches its receiver as sent',
  async (coding, deflate) => {
    const body = deflate(priceReply());
    const interceptor = await rig.interceptor(
      await rig.partner({ headers: { 'content-encoding': coding }, body }),
    );
    expect(await send(interceptor.url, priceRequest())).toMatchObject({
      body,
      headers: { 'content-encoding': coding },
    });
    expect(interceptor).toHaveMessage({ kind: 'response', body: { price: 4.5 } });
    expect(await rig.client(interceptor).request('getPrice', 'milk')).toMatchItem({ price: 4.5 });
  },
);

test.each(CODINGS)(
  'a client and a mock write %s, and a mock reads it',
  async (compress, deflate, inflate) => {
    const partner = await rig.partner({ body: priceReply() });
    await rig.client(partner, { compress }).request('getPrice', 'milk');
    expect(partner.seen[0]?.headers['content-encoding']).toBe(compress);
    expect(String(inflate(partner.seen[0]!.body))).toContain('name>milk<');

    const mock = await rig.mock();
    mock.returnFor('getPrice', new MockResponse().whenReceive('milk').replyWith(2).with({ compress }));
    const { body } = await send(mock.url, deflate(priceRequest()), { 'content-encoding': compress });
    expect(String(inflate(body))).toContain('price>2<');
  },
);

test.each([
  ['ISO-8859-1', [0x70, 0xe3, 0x6f], 'pão'],
  ['windows-1252', [0x80], '€'],
  ['"Shift_JIS"', [0x92, 0x83], '茶'],
  ['GBK', [0xb2, 0xe8], '茶'],
  ['KOI8-R', [0xde, 0xc1, 0xca], 'чай'],
])('a request in %s is matched and altered as text', async (charset, bytes, name) => {
  const mock = (await rig.mock()).returnFor('getPrice', new MockResponse().whenReceive(`${name} ✓`));
  const interceptor = await rig.interceptor(mock);
  interceptor.on({ body: { name } }).alter('name', `${name} ✓`);
  const request = Buffer.from(priceRequest(String.fromCharCode(...bytes)), 'latin1');
  expect(
    (await send(interceptor.url, request, { 'content-type': `text/xml; charset=${charset}` })).status,
  ).toBe(200);
  mock.verify();
});
