import { createHash, createHmac, pbkdf2Sync } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { bareRequest, Caller, Metadata, sized } from '../../features/kafka/tap/scripted-cluster';
import { issue } from '../../features/transport/certificates';
import { KAFKA } from './setup/cluster';
import { kcat } from './setup/kcat';
import { brokerOn, settle, useStage } from './setup/use-stage';

const { libraries, open } = useStage();
const folder = mkdtempSync(path.join(tmpdir(), 'kafka-'));
afterAll(() => rmSync(folder, { recursive: true }));

const flags = (settings: Record<string, string>): string[] =>
  Object.entries(settings).flatMap((pair) => ['-X', pair.join('=')]);

// None of the libraries still uses version 0 of the handshake, so the test logs in itself.
describe('a login with bare tokens', () => {
  const { username, password } = KAFKA.login;
  const hmac = (key: Buffer, text: string): Buffer => createHmac('sha256', key).update(text).digest();

  async function plain(caller: Caller): Promise<void> {
    await caller.send(sized(`\0${username}\0${password}`));
  }

  async function scram(caller: Caller): Promise<void> {
    const first = `n=${username},r=nonce`;
    const challenge = (await caller.send(sized(`n,,${first}`))).toString('utf8', 4);
    const [nonce, salt = '', rounds] = challenge.split(',').map((part) => part.slice(2));
    const key = hmac(
      pbkdf2Sync(password, Buffer.from(salt, 'base64'), Number(rounds), 32, 'sha256'),
      'Client Key',
    );
    const last = `c=biws,r=${nonce}`;
    const signature = hmac(createHash('sha256').update(key).digest(), [first, challenge, last].join());
    const proof = Buffer.from(key.map((byte, index) => byte ^ signature[index]!));
    await caller.send(sized(`${last},p=${proof.toString('base64')}`));
  }

  test.each([
    ['PLAIN', plain],
    ['SCRAM-SHA-256', scram],
  ])('passes with %s, and the client is kept at its address', async (mechanism, logIn) => {
    const url = `kafka://${username}:${password}@127.0.0.1:${KAFKA.ports.SASL_PLAINTEXT[0]}`;
    await using broker = await brokerOn('the tap', url).start();
    const caller = new Caller(connect(Number(new URL(await broker.urlFor('shop')).port), '127.0.0.1'));

    await caller.send(bareRequest(17, 0, `\0${String.fromCharCode(mechanism.length)}${mechanism}`));
    await logIn(caller);

    const { brokers } = await caller.ask(Metadata, { topics: [] });
    const isOurs = ({ port }: { port: number }): boolean => !KAFKA.ports.SASL_PLAINTEXT.includes(port);
    expect(brokers.filter(isOurs)).toHaveLength(KAFKA.ports.SASL_PLAINTEXT.length);
    broker.verify();
  });
});

test('clients that are set to TLS work with serverTls', async () => {
  const serverTls = issue('rehearsal');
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
