import { existsSync } from 'node:fs';
import path from 'node:path';
import { Choreography, MockResponse, Role, Service, Trace, type RSClient } from 'choreo-rehearsal';
import { useChoreography, useSpanReceiver } from 'choreo-rehearsal/jest';
import { fixture, scratchFolder } from './programs';

const PYTHON = path.resolve('.rehearsal/opentelemetry/bin/python');
const ROUTES = ['POST /charges/{order}'];
const folder = scratchFolder();

function nodeService(name: string, env: Record<string, string>, rest: object = {}): Service {
  const command = ['node', '-r', fixture('opentelemetry/tracing.cjs'), fixture('opentelemetry/services.cjs')];
  return new Service({ name, command, env: { OTEL_SERVICE_NAME: name, ...env }, ...rest });
}

function system(encoding: string, pythonEnv: Record<string, string>): Choreography {
  if (!existsSync(PYTHON))
    throw new Error("Python's OpenTelemetry SDK is missing. Run .ci/install-opentelemetry.");
  const env = { ENCODING: encoding, BROKER_URL: '${events.url}' };
  return new Choreography({
    roles: [
      new Role('bank', undefined, { routes: ROUTES }),
      ...['shop', 'stock', 'ledger', 'supplier'].map((name) => new Role(name)),
    ],
    brokers: { events: {} },
    services: [
      nodeService(
        'shop',
        { ...env, STOCK_URL: '${stock.origin}', BANK_URL: '${bank.origin}' },
        { ready: 'port' },
      ),
      nodeService('bank', { ENCODING: encoding }),
      nodeService('ledger', env, { ready: { output: 'subscribed' } }),
      new Service({
        name: 'stock',
        command: [PYTHON, '-B', fixture('opentelemetry/stock.py')],
        env: { BANK_URL: '${bank.origin}', SUPPLIER_URL: '${supplier.origin}', ...pythonEnv },
      }),
    ],
  });
}

function story({ messages }: Trace): unknown[] {
  return messages.map(({ kind, from, to, operation, template, method, url, status, failed, answers }) => {
    // The supplier is a mock and sends no spans, so its caller knows it only by its address.
    const [sender, receiver] = [from, to].map((role) => role?.replace(/^127\.0\.0\.1:\d+$/, 'supplier'));
    return { kind, sender, receiver, operation, template, method, url, status, failed, answers: answers?.id };
  });
}

describe.each([
  ['JSON from Node, and the old conventions from Python', 'json', {}],
  [
    'gzipped protobuf, and the current conventions',
    'protobuf',
    { OTEL_SEMCONV_STABILITY_OPT_IN: 'http', OTEL_EXPORTER_OTLP_COMPRESSION: 'gzip' },
  ],
])('%s', (_name, encoding, pythonEnv) => {
  const spans = useSpanReceiver({ routes: { bank: ROUTES } });
  const run = useChoreography(() => system(encoding, pythonEnv));

  async function order(...ids: number[]): Promise<void> {
    run.mock('supplier').returnFor('GET /prices/milk', new MockResponse().replyWith({ price: 3 }));
    for (const id of ids) await run.client<RSClient>('shop').post(`/orders/${id}`);
    await run.settled();
    await spans.settled();
  }

  test('spans give the roles, operations and order that the interceptors give', async () => {
    await order(11, 13, 12, 14, 15);

    expect(spans.trace.incomplete).toBe(false);
    expect(run.trace).toHaveLength(4 * 11 + 12);
    expect(story(spans.trace)).toEqual(story(run.trace));
    expect(spans.trace.conversations().map(({ length }) => length)).toEqual([11, 12, 11, 11, 11]);
    expect(spans).toHaveMessage({ from: 'shop', to: 'ledger', operation: 'orders/placed' }, 4);
    expect(spans).toHaveMessage({ to: 'stock', query: { item: 'milk' } }, 5);

    const file = path.join(folder, `${encoding}.json`);
    await run.trace.save(file, { format: 'otlp' });
    expect(story(await Trace.load(file))).toEqual(story(run.trace));
  });

  test('the next test has only its own spans', async () => {
    await order(13);

    expect(spans).not.toHaveMessage({ kind: 'event' });
    expect(story(spans.trace)).toEqual(story(run.trace));
  });
});
