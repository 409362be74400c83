import tls from 'node:tls';
import { issue } from '../../transport/certificates';
import { bareRequest, Caller, Metadata, sized, useScripts } from './scripted-cluster';

const { cluster, broker: startBroker, call, tapped, afterwards } = useScripts();
const identity = issue('kafka');

function callWithTls({ port }: { port: number | string }): Caller {
  const socket = tls.connect({ host: '127.0.0.1', port: Number(port), ca: identity.cert });
  afterwards(() => socket.destroy());
  return new Caller(socket);
}

describe('SASL', () => {
  type Round = readonly [token: string, answer: string | undefined];

  test.each<[string, Round[]]>([
    ['PLAIN', [['\0\0\0\0\0me\0hunter2-secret', '']]],
    [
      'SCRAM-SHA-256',
      [
        ['n,,n=me,r=abc', 'r=abcdef,s=c2FsdA==,i=4096'],
        ['c=biws,r=abcdef,p=hunter2', 'v=c2ln'],
      ],
    ],
    [
      'GSSAPI',
      [
        ['`hunter2', '`reply'],
        ['', '\x05\x04offer'],
        ['\x05\x04choice of layer', undefined],
      ],
    ],
  ])('the bare tokens of %s pass, and what follows them is read again', async (mechanism, rounds) => {
    const { kafka, broker, url, shop } = await tapped();
    const agreed = sized(Buffer.of(0, 0, 0, 7, 0, 0, 0, 0, 0, 0));
    const answers = [
      agreed,
      ...rounds.map(([, answer]) => (answer === undefined ? undefined : sized(answer))),
    ];
    const heard: Buffer[] = [];
    kafka.script = (frame, socket) => {
      if (heard.length === answers.length) return false;
      socket.write(answers[heard.push(frame) - 1] ?? '');
      return true;
    };

    await shop.send(bareRequest(17, 0, `\0${String.fromCharCode(mechanism.length)}${mechanism}`));
    for (const [token, answer] of rounds) {
      shop.socket.write(sized(token));
      if (answer !== undefined) expect(await shop.next()).toEqual(sized(answer));
    }

    expect((await shop.ask(Metadata)).brokers).toMatchObject([{ port: Number(new URL(url).port) }]);
    expect(heard.slice(1)).toEqual(rounds.map(([token]) => sized(token)));
    expect(broker.trace.messages).toEqual([]);
    broker.verify();
  });

  test('a login in frames passes as it is, also when it is repeated later', async () => {
    const { kafka, broker, shop } = await tapped();
    const login = [bareRequest(17, 1, '\0\x05PLAIN'), bareRequest(36, 1, '\0\0\0\x0b\0me\0hunter2')];
    const agreed = sized(Buffer.of(0, 0, 0, 7), Buffer.alloc(18));
    const heard: Buffer[] = [];
    kafka.script = (frame, socket) =>
      [17, 36].includes(frame.readInt16BE(4)) && Boolean(heard.push(frame) && socket.write(agreed));

    for (const round of [1, 2]) {
      for (const request of login) expect(await shop.send(request)).toEqual(agreed);
      expect((await shop.ask(Metadata)).brokers[0]?.port).toBe(shop.socket.remotePort);
      expect(heard).toEqual(Array(round).fill(login).flat());
    }
    broker.verify();
  });

  test('a token that comes out of turn is not quoted', async () => {
    const { broker, shop } = await tapped();

    await expect(shop.send(sized('\0me\0hunter2-secret'))).rejects.toThrow('closed');

    expect(() => broker.verify()).toThrow(/closed\. A Kafka frame is cut short\.$/);
  });
});

describe('TLS', () => {
  test('each broker is dialled with it, and services need none', async () => {
    const kafka = await cluster(2, identity);
    const broker = await startBroker(`kafkas://${kafka.hostOf(1)}`, { tls: { ca: identity.cert } });
    const url = await broker.urlFor('shop');

    const { brokers } = await call(url).ask(Metadata);

    expect(url).toMatch(/^kafka:/);
    expect(await call(brokers[1]!).whoAnswers()).toBe(2);
  });

  test('a broker whose certificate is for another name than it advertises is reported', async () => {
    const kafka = await cluster(2, identity);
    const broker = await startBroker(`kafkas://${kafka.hostOf(1)}`, { tls: { ca: identity.cert } });
    kafka.nodes[1]!.host = 'localhost';

    await call((await call(await broker.urlFor('shop')).ask(Metadata)).brokers[1]!).closed;

    expect(() => broker.verify()).toThrow(
      /node 2 at localhost:\d+, which has a certificate for another name/,
    );
  });

  test('a service that begins a handshake is turned away, and verify() says what to do', async () => {
    const { broker, url } = await tapped();

    await callWithTls(new URL(url)).closed;

    expect(() => broker.verify()).toThrow(/shop .* began a TLS handshake.* "serverTls"/);
  });

  test('with serverTls, every port takes connections with it and without', async () => {
    const { broker, url, shop } = await tapped(2, { serverTls: identity });

    const secure = callWithTls(new URL(url));
    const second = (await secure.ask(Metadata)).brokers[1]!;

    expect(await callWithTls(second).whoAnswers()).toBe(2);
    expect(await shop.whoAnswers()).toBe(1);
    broker.verify();
    broker.cut('shop');
    await secure.closed;
  });

  test('a serverTls that lacks its key is refused', async () => {
    await expect(startBroker(undefined, { serverTls: { cert: identity.cert } })).rejects.toThrow(
      '"serverTls" cannot be used',
    );
  });
});
