import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { readReport, ROOT, runNode, useFolder } from './reported-run';

const MARKET = path.join(ROOT, 'examples/future-market');
const parent = useFolder();
mkdirSync(path.join(parent, 'node_modules'));
symlinkSync(ROOT, path.join(parent, 'node_modules/choreo-rehearsal'), 'junction');

function project(files: Record<string, string> = {}): string {
  const folder = mkdtempSync(path.join(parent, 'project-'));
  for (const [name, text] of Object.entries(files)) writeFileSync(path.join(folder, name), text);
  return folder;
}

const init = (folder: string, ...words: string[]): ReturnType<typeof runNode> =>
  runNode([path.join(ROOT, 'dist/rehearsal.js'), 'init', ...words], folder);
const read = (folder: string, file: string): string => readFileSync(path.join(folder, file), 'utf8');

test('it finds contracts and a model, and their first tests pass, whatever things are called', async () => {
  const folder = project({ 'package.json': '{ "type": "module" }' });
  cpSync(path.join(MARKET, 'contracts'), path.join(folder, 'contracts'), { recursive: true });
  cpSync(path.join(MARKET, 'future-market.bpmn'), path.join(folder, 'market #1.bpmn'));
  const operationId = "it's `${odd}` */ \\";
  const paths = { '/a': { get: { operationId, responses: { 204: { description: '' } } } } };
  writeFileSync(
    path.join(folder, 'openapi.json'),
    JSON.stringify({ openapi: '3.0.3', info: { title: 'Odd: One', version: '1' }, paths }),
  );

  const { code, stdout } = await init(folder);
  // The link leads out of node_modules, where jest would otherwise compile the whole package.
  const { stderr } = await runNode(
    [path.join(ROOT, 'node_modules/jest/bin/jest.js'), '--transform={}'],
    folder,
  );

  expect(code).toBe(0);
  expect(stdout).toContain('Roles: bank, customer, registry, shipper, supermarket, odd-one, shopper');
  expect(stdout).toContain('The model has no participant "odd-one"');
  expect(read(folder, 'choreography.yaml')).toContain('tester: shopper');
  expect(stderr).toMatch(/Tests: +1 todo, 6 passed/);
  expect(readReport(path.join(folder, '.rehearsal/report.html'))).toContainEqual(
    expect.objectContaining({ title: `odd-one answers ${operationId}`, remark: '2 messages' }),
  );
}, 240_000);

test("it gives AsyncAPI documents a broker, and joins one to its namesake's role", async () => {
  const odd = "it's `${odd}` */ \\";
  const folder = project({
    'broker.asyncapi.json': JSON.stringify({
      asyncapi: '2.6.0',
      channels: { news: { subscribe: { operationId: odd, message: { payload: { const: { text: odd } } } } } },
    }),
    'parts.yaml': 'asyncapi: 3.0.0\ncomponents: {}',
  });
  cpSync(path.join(ROOT, 'docs/samples/orders.openapi.yaml'), path.join(folder, 'shop.openapi.yaml'));
  cpSync(path.join(ROOT, 'docs/samples/shop.asyncapi.yaml'), path.join(folder, 'shop.asyncapi.yaml'));

  const { stdout } = await init(folder);
  const { stderr } = await runNode(
    [path.join(ROOT, 'node_modules/jest/bin/jest.js'), '--transform={}'],
    folder,
  );

  expect(stdout).toContain('Roles: broker, shop\n');
  expect(read(folder, 'choreography.yaml')).toContain('contract: [shop.asyncapi.yaml, shop.openapi.yaml]');
  expect(stderr).toMatch(/Tests: +3 passed, 3 total/);
  expect(readReport(path.join(folder, '.rehearsal/report.html'))).toEqual(
    expect.arrayContaining(
      [`broker sends ${odd}`, 'shop receives paymentMade'].map((title) => expect.objectContaining({ title })),
    ),
  );
}, 240_000);

test("it keeps the user's jest configuration, and refuses to replace its own files", async () => {
  const folder = project({ 'jest.config.mjs': 'mine' });

  const first = await init(folder, `pay=${MARKET}/contracts/bank.yaml`, '--json');
  const descriptor = read(folder, 'choreography.yaml');
  const second = await init(folder);

  expect(JSON.parse(first.stdout)).toMatchObject({
    roles: ['pay'],
    notes: [expect.stringMatching(/jest.config.mjs[^]*reporters/)],
  });
  expect(second).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/choreography.yaml is there already.*--name/),
  });
  expect([read(folder, 'jest.config.mjs'), read(folder, 'choreography.yaml')]).toEqual(['mine', descriptor]);
  expect(readdirSync(folder)).not.toContain('jest.config.js');
});

test('it knows a model by the same endings as describe does', async () => {
  const folder = project({ 'market.bpmn20.xml': read(MARKET, 'future-market.bpmn') });

  await init(folder, `${MARKET}/contracts/bank.yaml`, 'market.bpmn20.xml');

  expect(read(folder, 'choreography.yaml')).toContain('model: market.bpmn20.xml');
});

test.each([
  [['missing.wsdl'], /missing\.wsdl: no such file/],
  [['--name', '../up'], /--name/],
  [[`a=${MARKET}/contracts/bank.yaml`, `a=${MARKET}/contracts/shipper.wsdl`], /"a" is given two contracts/],
])('init %j writes nothing', async (words, wording) => {
  const folder = project();

  expect(await init(folder, ...words)).toMatchObject({ code: 2, stderr: expect.stringMatching(wording) });
  expect(readdirSync(folder)).toEqual([]);
});
