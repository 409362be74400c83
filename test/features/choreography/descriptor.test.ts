import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Choreography, Role, Service } from 'choreo-rehearsal';
import { parse } from 'yaml';
import { ask } from './relays';

const STORED = path.join(__dirname, '../stored-formats/fixtures/descriptor-1.yaml');
const folder = mkdtempSync(path.join(tmpdir(), 'my descriptors '));
afterAll(() => rmSync(folder, { recursive: true }));

function load(content: string | Buffer): Promise<Choreography> {
  writeFileSync(path.join(folder, 'system.yaml'), content);
  return Choreography.load(path.join(folder, 'system.yaml'));
}

function outline({ name, roles, services }: Choreography): string {
  return JSON.stringify([name, roles.map((role) => [role.name, role.contract]), services]);
}

test('a descriptor of format version 1 opens whole', async () => {
  const { name, roles, services } = await Choreography.load(STORED);

  expect(name).toBe('Café');
  expect(roles.map((role) => role.name)).toEqual(['guest', 'till', 'kitchen', 'bank', 'supplier']);
  expect(services.map((service) => service.name)).toEqual(['till', 'cook', 'fridge', 'supplier']);
});

describe('however it is saved', () => {
  const text = readFileSync(STORED, 'utf8');
  test.each([
    ['with CRLF and a byte order mark', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['as UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['as JSON', JSON.stringify(parse(text), null, '\t')],
    ['with backslashes in a path', text.replace('contracts/till', 'contracts\\till')],
    ['with comments and document markers', `# ours\n---\n${text.replaceAll('\n', '  \n\n')}...\n`],
  ])('%s', async (_how, content) => {
    expect(outline(await load(content))).toBe(outline(await load(text)));
  });
});

test('what looks like a number reaches a program as it is written', async () => {
  const { services } = await load(`version: "1"
x-shared: &shared { ZIP: 01234, ID: &id 12345678901234567890 }
roles: { shop: }
services:
  shop:
    command: [shop, 1.10, 007]
    env: { <<: *shared, MASK: 0x1F, DEBUG: True, SAME: *id, EMPTY: }
`);

  const id = '12345678901234567890';
  expect(services[0]?.options).toMatchObject({
    command: ['shop', '1.10', '007'],
    env: { ZIP: '01234', ID: id, MASK: '0x1F', DEBUG: 'True', SAME: id, EMPTY: '' },
  });
});

const START = 'version: 1\nroles:\n  shop:\n  bank:\nservices:\n  shop:\n';

test.each([
  ['    comand: node shop.js', 7, 'unknown key "comand". Did you mean "command"?'],
  ['    plays: shop', 6, 'it needs a command, a function that starts it, a container, or an endpoint'],
  ['    command: x\n    endpoint: http://127.0.0.1:1', 8, 'it has both "command" and "endpoint"'],
  ['    command: x\n    plays: [shop, bnk]', 8, 'there is no role "bnk". Did you mean "bank"?'],
  ['    command: x\n    plays: bank', 6, 'the name of a role that it does not play'],
  ['    command: cd shop && node shop.js', 7, 'no shell reads the command, so "&&"'],
  ['    command: node shop.js $PORT', 7, 'no shell reads the command, so "$PORT"'],
  ['    command: node "shop.js', 7, 'a quote is not closed'],
  [
    '    command: x\n    env:\n      A: a\n      B: ${bnk.url}',
    10,
    'in ${bnk.url}, there is no role or service "bnk"',
  ],
  ['    command: x\n    env:\n      B: ${bank.uri}', 9, 'an address has no "uri". Did you mean "url"?'],
  ['    command: x\n    env:\n      B: ${bank}', 9, 'Did you mean ${bank.url}?'],
  ['    command: x\n    env:\n      B: ${HOME}', 9, 'Did you mean ${env.HOME}?'],
  ['    command: x\n    env:\n      B: ${bank.url', 9, 'has no closing brace'],
  [
    '    command: x ${bank.url}\n  a: { plays: bank, command: x }\n  b: { plays: bank, command: x }',
    7,
    'Choose one: a, b.',
  ],
  [
    '    command: x\n    needs: [bank]\n  bank: { command: x, needs: [shop] }',
    8,
    'shop needs bank needs shop',
  ],
  ['    command: x ${events.url}\nbrokers:\n  events:', 6, 'Say when it is ready'],
  ['    command: x\n    path: /\n    env:\n      PORT: 8080', 10, 'the run chooses a free port'],
  ['    command: x\n  bnak:\n    command: x', 8, 'it plays no role, and nobody plays "bank"'],
  ['    command: x\n    ready: prot', 8, 'Did you mean "port"?'],
  ['    command: x\n    path: shop', 8, 'a path starts with "/"'],
  ['    command: x\ntester: shopper', 8, 'there is no role "shopper"'],
  ['    command: x\nsetUp:\n  - { call: till, operation: open }', 9, 'there is no role or service "till"'],
  ['    command: x\nbrokers:\n  events:\n    schemas: { paid: paid.json }', 10, 'paid.json'],
  ['    command: x\n   env: {}', 8, 'not valid YAML'],
])('a wrong descriptor names its line: %j', async (rest, line, problem) => {
  const error = (await load(`${START}${rest}\n`).catch((failure: unknown) => failure)) as Error;

  expect(error.message).toContain(`system.yaml:${line}: `);
  expect(error.message).toContain(problem);
});

test.each([
  ['roles:\n  shop:\n    contract: gone.wsdl', /system.yaml:4: roles.shop.contract: .*gone.wsdl/],
  ['roles: { shop: }\nmodel: gone.bpmn', /system.yaml:3: model: .*gone.bpmn/],
  [
    'roles: { shop: }\nservices:\n  shop:\n    module: gone.js',
    /system.yaml:5: services.shop.module: it cannot be loaded/,
  ],
  ['roles: { shop: }\nbrokers:\n  events:\n    url: ftp://127.0.0.1', /system.yaml:4: brokers.events: /],
])('what fails only when it is enacted names its line too: %j', async (text, message) => {
  await expect((await load(`version: 1\n${text}\n`)).enact()).rejects.toThrow(message);
});

test('a newer format is refused', async () => {
  await expect(load('version: 2\ncast: {}\n')).rejects.toThrow(/system.yaml:1: .*version 2/);
});

test("commands run in the descriptor's folder, and modules are found from it", async () => {
  mkdirSync(path.join(folder, 'src'));
  writeFileSync(path.join(folder, 'src/relay.js'), readFileSync(path.join(__dirname, 'fixtures/relay.js')));
  writeFileSync(
    path.join(folder, 'src/bank.js'),
    `exports.start = (env) => {
      const server = require('http').createServer((_, reply) => reply.end('{"count":5}')).listen(env.PORT, '127.0.0.1');
      return () => server.close().closeAllConnections();
    };`,
  );
  const services =
    "    command: node src/relay.js\n    path: /\n    env: { BANK: '${bank.url}' }\n  bank: { module: src/bank.js }\n";
  await using run = await (await load(START + services)).enact();

  expect(await ask(run, 'shop', '/call/BANK/x')).toEqual({ count: 5 });
});

test('in code, an error names the place by its path', () => {
  const services = [new Service({ name: 'till', plays: 'shp', command: 'x' })];

  expect(() => new Choreography({ roles: [new Role('shop')], services })).toThrow(
    'services.till.plays: there is no role "shp". Did you mean "shop"?',
  );
});

test.each<[object, string]>([
  [
    { services: [new Service({ name: 'shop', command: 'x', needs: 'bank' as never })] },
    'needs: expected a list',
  ],
  [{ setUp: { call: 'shop', operation: 'open' } }, 'setUp: expected a list'],
  [{ setUp: [{ call: 'shop', operation: 'open', imput: {} }] }, 'Did you mean "input"?'],
])('in code, what the schema would refuse is refused too: %#', (options, message) => {
  expect(() => new Choreography({ roles: [new Role('shop')], ...options })).toThrow(message);
});
