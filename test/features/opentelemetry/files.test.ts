import { readFileSync, writeFileSync } from 'node:fs';
import { Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { Writer } from 'protobufjs';
import { save } from '../conformance/support/bpmn';
import { call, EPOCH, hexOf, lines, load, otlp, PURCHASE, PURCHASE_LINES, without } from './spans';

function loadBytes(content: string | Buffer): Promise<Trace> {
  const file = save('', 'spans');
  writeFileSync(file, content);
  return Trace.load(file);
}

const whole = otlp(PURCHASE);
const pretty = JSON.stringify(JSON.parse(whole), null, 2);
const jsonLines = PURCHASE.map((span) => `${otlp([span])}\n`).join('');
const KINDS: Record<string, string> = { 2: 'SERVER', 3: 'CLIENT' };

test.each([
  ['one line', whole],
  ['an indented document', pretty],
  ['JSON Lines', jsonLines],
  ['a list of requests', `[${jsonLines.trim().replaceAll('\n', ',\n')}]`],
  ['a BOM and CRLF', `\uFEFF${jsonLines.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\uFEFF${pretty}`, 'utf16le')],
  ['upper-case ids', whole.replace(/(?<=Id":")\w+/g, (id) => id.toUpperCase())],
  ['base64 ids', whole.replace(/(?<=Id":")\w+/g, (id) => Buffer.from(id, 'hex').toString('base64'))],
  ['kinds by name', whole.replace(/"kind":(\d)/g, (_, kind: string) => `"kind":"SPAN_KIND_${KINDS[kind]}"`)],
  ['numbers for 64-bit values', whole.replace(/(?<=(?:Nano|intValue)":)"(\d+)"/g, '$1')],
  [
    'the names of the .proto file',
    whole.replace(/"\w+":/g, (key) => key.replace(/[A-Z]/g, '_$&').toLowerCase()),
  ],
  ['instrumentationLibrarySpans', whole.replaceAll('scopeSpans', 'instrumentationLibrarySpans')],
  ['spans delivered twice', jsonLines + jsonLines],
  ['spans backwards', otlp(PURCHASE.toReversed())],
  ['logs and metrics between', `{"resourceLogs":[]}\n{}\n${jsonLines}{"resourceMetrics":[]}\n`],
])('%s gives the same trace', async (_name, content) => {
  const trace = await loadBytes(content);

  expect(lines(trace)).toEqual(PURCHASE_LINES);
  expect(trace.incomplete).toBe(false);
  expect(trace.messages[1]).toMatchObject({ time: EPOCH + 10, conversation: hexOf('one', 16) });
});

test("protobuf loads whole, and with the collector's lengths", async () => {
  const nested = (field: number, bytes: Uint8Array): Buffer =>
    Buffer.from(
      Writer.create()
        .uint32(field * 8 + 2)
        .bytes(bytes)
        .finish(),
    );
  const fields = (...parts: Uint8Array[]): Buffer => Buffer.concat(parts);
  const times = Writer.create().uint32(48).int32(2).uint32(57).fixed64(5e6).uint32(65).fixed64(9e6).finish();
  const span = fields(
    nested(1, Buffer.alloc(16, 1)),
    nested(2, Buffer.alloc(8, 2)),
    nested(5, Buffer.from('pay')),
    times,
  );
  const name = fields(nested(1, Buffer.from('service.name')), nested(2, nested(1, Buffer.from('bank'))));
  const request = nested(1, fields(nested(1, nested(1, name)), nested(2, nested(2, span))));
  const framed = fields(Buffer.from([0, 0, 0, request.length]), request);
  const [plain, cut] = [await loadBytes(request), await loadBytes(fields(framed, framed.subarray(0, 20)))];

  expect(lines(plain)).toEqual(['(unknown) -> bank pay', 'bank -> (unknown) pay response']);
  expect(plain.messages.map(({ time }) => time)).toEqual([5, 9]);
  expect([lines(cut), cut.truncated, (await loadBytes(framed)).truncated]).toEqual([
    lines(plain),
    true,
    false,
  ]);
});

test('a last line that was cut off leaves a trace that shows no absence', async () => {
  const trace = await loadBytes(`${jsonLines}${whole.slice(0, 90)}`);

  expect([trace.length, trace.truncated, trace.incomplete]).toEqual([6, true, true]);
  expect(() => expect(trace).not.toHaveMessage({ operation: 'POST /refunds' })).toThrow('cut off');
});

test.each([
  ['{"resourceLogs":[{}]}\n{"resourceMetrics":[]}', 'holds OpenTelemetry logs and metrics, and no spans'],
  [`${whole}\n{"resource\n${whole}`, ':2: this line is not JSON'],
  [`${whole}\n{"hello":1}`, ':2: this is not OTLP'],
  [pretty.slice(0, 900), 'Was it cut off?'],
  [
    whole.replace(/"spanId":"\w+"/, '"spanId":"no id"'),
    'in resourceSpans[0].scopeSpans[0].spans[0], "spanId" must be 8 bytes',
  ],
  [whole.replace(/"traceId":"\w+",/, ''), '"traceId" must be an id, but is missing'],
  [whole.replace('"kind":3', '"kind":9'), '"kind" must be a number from 0 to 5'],
  [whole.replace(/Nano":"\d+/, 'Nano":"noon'), '"startTimeUnixNano" must be nanoseconds'],
  ['{"resourceSpans":{}}', '"resourceSpans" must be a list'],
  ['{"data":[{"id":"1"}]}', 'Nor does it hold OTLP'],
])('a bad file is refused with its place: %#', async (content, problem) => {
  await expect(loadBytes(content)).rejects.toThrow(problem);
});

test('a chain of 30,000 spans loads, and parents in a circle make a gap', async () => {
  const chain = Array.from({ length: 15_000 }, (_, depth) =>
    call(`s>s GET /${depth}`, [0, 2], { parent: depth === 0 ? undefined : `s/${depth - 1}` }),
  );
  const deep = await load(chain.flat());
  const circle = await load(call('a>b GET /x', [0, 9], { parent: 'b/x' }));

  expect([0, 14_999, 15_000, 29_999].map((place) => deep.messages[place]?.operation)).toEqual([
    'GET /0',
    'GET /14999',
    'GET /14999',
    'GET /0',
  ]);
  expect(lines(circle)).toEqual(['a -> b GET /x', 'b -> a GET /x response']);
  expect(() => expect(circle).not.toHaveMessage({ to: 'c' })).toThrow('is its own ancestor');
});

describe('the export', () => {
  async function exported(trace: Trace): Promise<[Trace, string]> {
    const file = save('', 'out.json');
    await trace.save(file, { format: 'otlp' });
    return [await Trace.load(file), readFileSync(file, 'utf8')];
  }

  test('loads again with the same roles, operations, order and conversations', async () => {
    const trace = Trace.from([
      { from: 'web', to: 'shop', toService: 'north', operation: 'buy', conversation: 'a', time: 5 },
      { to: 'shop', operation: 'buy', conversation: 'b', time: 5 },
      { from: 'shop', to: 'bank', operation: 'pay', conversation: 'a', time: 4 },
      { from: 'shop', to: 'depot', operation: 'ship', conversation: 'a', outcome: 'dropped' },
      { kind: 'response', fromService: 'north', answers: 1, status: 202 },
      { kind: 'fault', answers: 3, status: 500 },
      { kind: 'event', from: 'bank', to: 'ledger', operation: 'declined', conversation: 'a' },
      { kind: 'event', from: 'ledger', to: 'bank', answers: 7 },
      { kind: 'response', answers: 2 },
      { stream: 2 },
    ]);
    const [again, text] = await exported(trace);
    const ties = ({ messages }: Trace): unknown[] =>
      messages.map(({ conversation, answers, failed }) => [conversation, answers?.id, failed]);

    expect(lines(again)).toEqual(lines(trace));
    expect(ties(again)).toEqual(ties(trace));
    expect(again.incomplete).toBe(false);
    expect(JSON.parse(text)).toHaveProperty('resourceSpans.0.scopeSpans.0.spans.0.kind', 3);
  });

  test('hides secrets, as printing and saving spans do', async () => {
    const [client, server] = call('shop>bank GET /me?access_token=sesame-open-1&page=2', [0, 9]);
    const attributes = {
      ...client.attributes,
      'http.request.header.authorization': ['Bearer sesame-open-2'],
    };
    const lost = {
      ...client,
      id: 'lost',
      error: 'cannot reach http://ana:sesame-open-3@bank/',
      attributes: { 'url.full': 'http://ana:sesame-open-3@bank/' },
    };
    const trace = await load([{ ...client, attributes }, server, lost]);
    const file = save('');
    await trace.save(file);
    const texts = [(await exported(trace))[1], readFileSync(file, 'utf8'), JSON.stringify(trace.messages)];

    expect(texts.map((text) => [text.includes('sesame'), text.includes('page')])).toEqual(
      texts.map(() => [false, true]),
    );
  });

  test('of an incomplete trace is incomplete', async () => {
    expect((await exported(await load(without('shop/orders'))))[0].incomplete).toBe(true);
  });

  test('refuses a format that there is not', async () => {
    await expect(Trace.from([]).save(save(''), { format: 'otpl' as 'otlp' })).rejects.toThrow('otlp');
  });
});
