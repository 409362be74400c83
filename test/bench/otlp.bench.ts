import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Trace } from 'choreo-rehearsal';

const ROUNDS = 7;
const SIZES = [10_000, 100_000];
const MOST = 12;
const BATCH = 512;
const SPANS_IN_AN_ORDER = 10;
const MESSAGES_IN_AN_ORDER = 7;

type Sent = [service: string, span: object];

function toAttributes(attributes: Record<string, string>): object[] {
  return Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } }));
}

/** Three calls, an event, a query and an internal span. Fifty orders overlap, and the bank's clock is behind. */
function order(number: number): Sent[] {
  const id = (place: number): string => (number * 16 + place).toString(16).padStart(16, '0');
  const span = (
    service: string,
    kind: number,
    [own, parent]: number[],
    at: number[],
    attributes = {},
  ): Sent => {
    const base = 1_700_000_000_000 + number * 2 - (service === 'bank' ? 5000 : 0);
    const [startTimeUnixNano, endTimeUnixNano] = at.map((time) => `${base + time}123456`);
    const ids = {
      traceId: id(1).padStart(32, 'a'),
      spanId: id(own ?? 0),
      parentSpanId: parent && id(parent),
    };
    return [
      service,
      {
        ...ids,
        name: 'work',
        kind,
        startTimeUnixNano,
        endTimeUnixNano,
        attributes: toAttributes(attributes),
      },
    ];
  };
  const http = (url: string): object => ({
    'http.request.method': 'POST',
    'url.full': url,
    'http.response.status_code': '200',
  });
  const topic = { 'messaging.system': 'kafka', 'messaging.destination.name': 'orders' };
  return [
    span('web', 3, [1], [0, 100], http(`http://shop/orders/${number}`)),
    span('shop', 2, [2, 1], [1, 99]),
    span('shop', 1, [3, 2], [2, 98]),
    span('shop', 3, [4, 3], [10, 30], http(`http://bank/charges/${number}`)),
    span('bank', 2, [5, 4], [11, 29]),
    span('bank', 3, [6, 5], [12, 20], { 'db.system.name': 'postgresql' }),
    span('shop', 3, [7, 3], [40, 60], http('http://depot/parcels')),
    span('depot', 2, [8, 7], [41, 59]),
    span('shop', 4, [9, 3], [70, 71], topic),
    span('ledger', 5, [10, 9], [80, 90], topic),
  ];
}

/** As a collector writes them: a line for each batch of one service. */
function linesOf(size: number): string[] {
  const all = Array.from({ length: size / SPANS_IN_AN_ORDER }, (_, number) => order(number + 1)).flat();
  return [...new Set(all.map(([service]) => service))].flatMap((service) => {
    const own = all.flatMap(([sender, span]) => (sender === service ? [span] : []));
    const resource = { attributes: toAttributes({ 'service.name': service }) };
    return Array.from({ length: Math.ceil(own.length / BATCH) }, (_, batch) => {
      const spans = own.slice(batch * BATCH, (batch + 1) * BATCH);
      return JSON.stringify({ resourceSpans: [{ resource, scopeSpans: [{ spans }] }] });
    });
  });
}

/** The small file is loaded ten times over, so that warming up and collecting weigh the same at each size. */
async function timeToLoad(file: string, size: number): Promise<{ wall: number; cpu: number }> {
  const repeats = Math.max(...SIZES) / size;
  globalThis.gc?.();
  const [began, before] = [performance.now(), process.cpuUsage()];
  for (let done = 0; done < repeats; done++) {
    const { length, incomplete } = await Trace.load(file);
    if (incomplete || length !== (size / SPANS_IN_AN_ORDER) * MESSAGES_IN_AN_ORDER)
      throw new Error(`${size} spans gave ${length} messages.`);
  }
  const { user, system } = process.cpuUsage(before);
  return { wall: (performance.now() - began) / repeats, cpu: (user + system) / 1000 / repeats };
}

async function main(folder: string): Promise<void> {
  const cases = SIZES.map((size) => {
    const file = path.join(folder, `${size}.jsonl`);
    writeFileSync(file, linesOf(size).join('\n'));
    return { size, file, times: [] as { wall: number; cpu: number }[] };
  });
  for (let round = 0; round < ROUNDS; round++)
    for (const { file, size, times } of cases) times.push(await timeToLoad(file, size));
  for (const { file, size } of cases)
    console.log(`${size} spans: ${(statSync(file).size / 1e6).toFixed(1)} MB`);
  for (const clock of ['wall', 'cpu'] as const) {
    const [small = 0, large = 0] = cases.map(
      ({ times }) => times.map((time) => time[clock]).sort((one, other) => one - other)[ROUNDS >> 1],
    );
    console.log(
      `${clock}: ${small.toFixed(0)} ms and ${large.toFixed(0)} ms, ${(large / small).toFixed(1)} times (at most ${MOST})`,
    );
    if (clock === 'wall' && large / small > MOST) process.exitCode = 1;
  }
}

const folder = mkdtempSync(path.join(tmpdir(), 'otlp-bench-'));
void main(folder).finally(() => rmSync(folder, { recursive: true }));
