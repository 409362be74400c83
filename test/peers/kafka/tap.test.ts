import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { issue } from '../../features/transport/certificates';
import { KAFKA } from './setup/cluster';
import { kcat } from './setup/kcat';
import { brokerOn, settle, useStage } from './setup/use-stage';

const { libraries, open } = useStage();

const flags = (settings: Record<string, string>): string[] =>
  Object.entries(settings).flatMap((pair) => ['-X', pair.join('=')]);

test('kcat logs in with bare tokens, as clients before Kafka 1.0 did, and is kept at its address', async () => {
  const { username, password } = KAFKA.login;
  const url = `kafka://${username}:${password}@127.0.0.1:${KAFKA.ports.SASL_PLAINTEXT[0]}`;
  const { broker, topic } = await open('the tap', { made: brokerOn('the tap', url) });
  const old = flags({
    ...{ 'api.version.request': 'false', 'broker.version.fallback': '0.10.0' },
    ...{ 'security.protocol': 'SASL_PLAINTEXT', 'sasl.mechanism': 'PLAIN' },
    ...{ 'sasl.username': username, 'sasl.password': password },
  });

  const listing = await kcat(await broker.urlFor('shop'), ['-L', '-t', topic, ...old]);

  expect(listing).toContain(`topic "${topic}" with 1 partitions`);
  for (const port of KAFKA.ports.SASL_PLAINTEXT) expect(listing).not.toContain(`:${port}`);
  broker.verify();
});

test('clients that are set to TLS work with serverTls', async () => {
  const serverTls = issue('rehearsal');
  const folder = mkdtempSync(path.join(tmpdir(), 'kafka-'));
  using _folder = { [Symbol.dispose]: () => rmSync(folder, { recursive: true }) };
  const ca = path.join(folder, 'ca.pem');
  writeFileSync(ca, serverTls.cert);
  const { broker, topic } = await open('the tap', { made: brokerOn('the tap', KAFKA.url, { serverTls }) });
  const trust = { 'security.protocol': 'SSL', 'ssl.truststore.type': 'PEM', 'ssl.truststore.location': ca };

  await kcat(
    await broker.urlFor('shop'),
    ['-P', '-t', topic, ...flags({ 'security.protocol': 'SSL', 'ssl.ca.location': ca })],
    'm',
  );
  const bank = await libraries.java.consumer(await broker.urlFor('bank'), `${topic}-bank`, [topic], trust);
  await bank.take(1);
  await bank.commit();

  await settle(broker);
  expect(broker.trace.messages).toMatchObject([
    { from: 'shop', deliveries: [{ to: 'bank', outcome: 'acknowledged' }] },
  ]);
});

test.each(['gzip', 'snappy', 'lz4', 'zstd'])(
  "librdkafka's batches of many blocks of %s are read, with acks=0",
  async (codec) => {
    const { broker, topic } = await open('the tap');
    const lines = Array.from({ length: 1000 }, (_, id) =>
      createHash('sha256').update(`${id}`).digest('hex').repeat(12),
    );

    await kcat(
      await broker.urlFor('shop'),
      ['-P', '-t', topic, '-z', codec, ...flags({ acks: '0' })],
      lines.join('\n'),
    );

    await broker.trace.waitFor({ offset: lines.length - 1 }, { timeout: 30_000 });
    expect(broker.trace.messages.map(({ raw }) => String(raw))).toEqual(lines);
    broker.verify();
  },
);
