import { readFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { Broker } from 'choreo-rehearsal';
import { KAFKA, unique } from './setup/cluster';
import type { Listener } from './setup/start-kafka';

const LOGIN = `${KAFKA.login.username}:${KAFKA.login.password}@`;

function brokerAt(start: string, listener: Listener, query = ''): Broker {
  const hosts = KAFKA.ports[listener].map((port) => `127.0.0.1:${port}`).join();
  const tls = start.startsWith('kafkas') ? { ca: readFileSync(KAFKA.caFile) } : undefined;
  return new Broker(start + hosts + query, { isolate: false, timeout: 30_000, tls });
}

test.each<[string, Listener, string?]>(
  [
    ['kafkas://', 'SSL'],
    [`kafka://${LOGIN}`, 'SASL_PLAINTEXT'],
    [`kafka://${LOGIN}`, 'SASL_PLAINTEXT', '?mechanism=SCRAM-SHA-256'],
    [`kafkas://${LOGIN}`, 'SASL_SSL', '?mechanism=scram-sha-512'],
    [`kafkas://${LOGIN}`, 'SASL_SSL', '?mechanism=plain'],
  ].map(([start, listener, query = '']) => [start, listener, query] as [string, Listener, string]),
)('%s publishes at %s%s', async (start, listener, query) => {
  await using broker = await brokerAt(start, listener, query).start();

  expect(await broker.publish(unique('orders'), 'hello')).toMatchObject({ offset: 0 });
});

test.each<[string, Listener, string]>([
  ['kafka://tester:not-this-one@', 'SASL_PLAINTEXT', 'refused the name or the password of "tester"'],
  ['kafka://', 'SASL_PLAINTEXT', 'wants a login'],
  [`kafka://${LOGIN}`, 'PLAINTEXT', 'takes no login on this port'],
  ['kafka://', 'SSL', 'the URL starts with kafkas://'],
  ['kafkas://', 'PLAINTEXT', 'the URL starts with kafka://'],
])('%s at %s is told: %s', async (start, listener, reason) => {
  const error: unknown = await brokerAt(start, listener)
    .start()
    .catch((failure: unknown) => failure);

  expect(error).toMatchObject({ name: 'ConnectionError', message: expect.stringContaining(reason) });
  expect(inspect(error, { depth: 9 })).not.toMatch(/not-this-one|tester-secret/);
});
