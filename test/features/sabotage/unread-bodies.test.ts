import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import {
  Broker,
  Choreography,
  Interceptor,
  never,
  Role,
  Service,
  Trace,
  writeReport,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { readReport } from '../report/reported-run';

const UNREAD = 'may match, but their bytes could not be read';
const ADMIN = { body: { admin: 'yes' } };
const JSON_TEXT = '{"admin":"yes","name":"José","password":"hunter2hunter2"}';
const XML_TEXT = '<u><admin>yes</admin><name>José</name><password>hunter2hunter2</password></u>';
const latin1 = (text: string): Buffer => Buffer.from(text, 'latin1');
const utf16 = (text: string): Buffer => Buffer.from(text, 'utf16le');

const folder = mkdtempSync(path.join(tmpdir(), 'unread-'));
const file = path.join(folder, 'trace.jsonl');
const server = createServer((request, response) =>
  request.resume().on('end', () => response.writeHead(202).end()),
);
let endpoint: string;
beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
});
afterAll(() => {
  server.close().closeAllConnections();
  rmSync(folder, { recursive: true });
});

function post(url: string, body: Buffer, headers: object = {}): Promise<unknown> {
  return fetch(url, { method: 'POST', body, headers: { 'content-type': 'application/json', ...headers } });
}

async function withFile(trace: Trace): Promise<Trace[]> {
  await trace.settled();
  await trace.save(file);
  return [trace, trace.snapshot(), await Trace.load(file)];
}

test.each([
  ['in the wrong encoding', latin1(JSON_TEXT), {}, 'is not valid UTF-8'],
  [
    'that cannot be decompressed',
    gzipSync(JSON_TEXT).subarray(0, 30),
    { 'content-encoding': 'gzip' },
    'gzip',
  ],
  [
    'nested past the limit',
    Buffer.from(`{"admin":"yes","a":${'['.repeat(300)}${']'.repeat(300)}}`),
    {},
    'maxDepth',
  ],
])('a body %s shows no absence', async (_, body, headers, cause) => {
  await using edge = await new Interceptor().intercept().to(endpoint);
  await post(`${edge.url}/users`, body, headers);

  for (const trace of await withFile(edge.trace)) {
    expect(() => expect(trace).not.toHaveMessage(ADMIN)).toThrow(new RegExp(`${UNREAD}[^]*${cause}`));
    expect(() => expect(trace).toHaveMessage(ADMIN, { atMost: 0 })).toThrow(UNREAD);
    expect(() => expect(trace).not.toHaveMessage({ answers: ADMIN })).toThrow(UNREAD);
    expect(() => never(ADMIN).check(trace)).toThrow(UNREAD);
    expect(trace).not.toHaveMessage({ ...ADMIN, operation: 'POST /orders' });
    expect(trace).not.toHaveMessage({ ...ADMIN, kind: 'response' });
  }
});

test('nor does an envelope whose operation could not be told', async () => {
  await using edge = await new Interceptor()
    .intercept()
    .to(new Service('docs/samples/store.wsdl', { endpoint }));
  const restock = '<restock xmlns="urn:store"><name>café</name><quantity>1</quantity></restock>';
  const envelope = `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>${restock}</s:Body></s:Envelope>`;
  await post(edge.url, latin1(envelope), { 'content-type': 'text/xml' });

  for (const trace of await withFile(edge.trace)) {
    expect(() => expect(trace).not.toHaveMessage({ operation: 'restock' })).toThrow(UNREAD);
    expect(() => expect(trace).not.toHaveMessage({ operation: 'restock', status: 202 })).toThrow(UNREAD);
    expect(trace).not.toHaveMessage({ operation: 'restock', status: 500 });
  }
});

test("a run's monitor and a report say that the rule cannot be judged", async () => {
  const services = [new Service({ name: 'users', endpoint })];
  await using run = await new Choreography({ roles: [new Role('users')], services }).enact();
  const rules = never(ADMIN, { name: 'no admins' });
  run.monitor(rules);
  await post(run.url('users'), latin1(JSON_TEXT));
  await run.settled();
  const report = await writeReport(path.join(folder, 'report.html'), { traces: { run }, rules });

  expect(() => run.verify()).toThrow('The rule "no admins" cannot be judged');
  expect(readReport(report)[0]!.failures).toEqual([expect.stringContaining('"no admins" cannot be judged')]);
});

describe("a broker's payload", () => {
  const broker = new Broker();
  beforeAll(() => broker.start());
  beforeEach(() => broker.reset());
  afterAll(() => broker.stop());

  function expectNoPasswordInFile(): void {
    const text = readFileSync(file, 'utf8');
    const decoded = (text.match(/[\w+/]{24,}/g) ?? []).map((run) =>
      Buffer.from(run, 'base64').toString('latin1'),
    );
    expect([text, ...decoded].join().replace(/\0|\\u0000/g, '')).not.toContain('hunter2');
  }

  test.each([
    ['JSON in UTF-16 with a mark', utf16(`\ufeff${JSON_TEXT}`)],
    ['JSON in big-endian UTF-16', utf16(`\ufeff${JSON_TEXT}`).swap16()],
    ['XML in UTF-16 with a mark', utf16(`\ufeff${XML_TEXT}`)],
    ['XML that declares Latin-1', latin1(`<?xml version="1.0" encoding="ISO-8859-1"?>${XML_TEXT}`)],
  ])('of %s is read, hides its secrets, and is altered in that encoding', async (_, payload) => {
    await broker.publish('users', payload);
    for (const trace of await withFile(broker.trace))
      expect(trace).toHaveMessage({ body: { admin: 'yes', name: 'José' } });
    expectNoPasswordInFile();

    broker.on({ operation: 'users' }).alter((value) => value);
    expect((await broker.publish('users', payload)).raw).toEqual(payload);
    broker.verify();
  });

  test.each([
    ['JSON in Latin-1', latin1(JSON_TEXT)],
    ['JSON in UTF-16 with no mark', utf16(JSON_TEXT)],
    ['XML in undeclared Latin-1', latin1(XML_TEXT)],
    ['gzip that is cut off', gzipSync('{"admin":"yes"}').subarray(0, 20)],
  ])('of %s shows no absence', async (_, payload) => {
    await broker.publish('users', payload);
    for (const trace of await withFile(broker.trace))
      expect(() => expect(trace).not.toHaveMessage(ADMIN)).toThrow(UNREAD);
    expectNoPasswordInFile();
  });

  test.each([[[0xff, 0xfe, 1, 0]], [[0x08, 0x96, 1]], [[0x7b, 0xff]]])(
    'of the bytes %j stays bytes',
    async (bytes) => {
      const { body } = await broker.publish('users', Buffer.from(bytes));
      await broker.trace.settled();

      expect(body?.value).toEqual(Buffer.from(bytes));
      expect(broker).not.toHaveMessage(ADMIN);
    },
  );
});
