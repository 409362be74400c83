import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { RSMock, type MockResponse } from 'choreo-rehearsal';
import { rehearsal, ROOT, type Ended } from '../cli/rehearsal';

let folder: string;
const at = (name: string): string => path.join(folder, name);
const read = (name: string): string => readFileSync(at(name), 'utf8');

function types(...flags: string[]): Promise<Ended> {
  return rehearsal(['types', at('checkout.yaml'), '--out', at('test/roles.ts'), ...flags]);
}

beforeEach(() => {
  folder = mkdtempSync(path.join(tmpdir(), 'typed-run-'));
  cpSync(path.join(ROOT, 'docs/samples/checkout'), folder, { recursive: true });
  mkdirSync(at('test'));
});

afterEach(() => rmSync(folder, { recursive: true, force: true }));

test('the types say how to write them again, and nothing of where they were written', async () => {
  await types();

  expect(read('test/roles.ts')).toContain('npx rehearsal types ../checkout.yaml --out roles.ts\n');
  expect(read('test/roles.ts')).not.toContain(path.basename(folder));
});

test("the manual's types are up to date", async () => {
  const args = ['docs/samples/checkout/checkout.yaml', '--out', 'docs/samples/checkout/roles.ts', '--check'];

  expect(await rehearsal(['types', ...args])).toMatchObject({ code: 0 });
});

test('--check passes whatever the line ends of the types and their sources', async () => {
  await types();
  for (const name of ['test/roles.ts', 'checkout.yaml', 'bank.openapi.yaml'])
    writeFileSync(at(name), `\uFEFF${read(name).replaceAll('\n', '\r\n')}`);

  expect(await types('--check')).toMatchObject({ code: 0, stdout: expect.stringContaining('is up to date') });
});

test.each([
  ['checkout.yaml', 'roles:\n', 'roles:\n  auditor:\n'],
  ['bank.openapi.yaml', 'receipt: { type: integer }', 'receipt: { type: string }'],
])('--check fails after a change to %s, and writes nothing', async (name, old, changed) => {
  await types();
  const before = read('test/roles.ts');
  writeFileSync(at(name), read(name).replace(old, changed));

  expect(await types('--check')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('is out of date'),
  });
  expect(read('test/roles.ts')).toBe(before);
});

test.each([
  ['roles:', 'rolse:', /checkout\.yaml:\d.*rolse/s],
  ['bank.openapi.yaml', 'lost.yaml', /checkout\.yaml:4.*roles\.bank\.contract.*lost\.yaml/s],
])('a mistake in the descriptor is told with its place', async (old, changed, problem) => {
  writeFileSync(at('checkout.yaml'), read('checkout.yaml').replace(old, changed));

  expect(await types()).toMatchObject({ code: 2, stderr: expect.stringMatching(problem) });
});

test('a contract that speaks of roles is no descriptor', async () => {
  const document = {
    roles: {},
    openapi: '3.1.0',
    info: { title: 'Staff', version: '1' },
    paths: { '/a': { get: {} } },
  };
  writeFileSync(at('staff.json'), JSON.stringify(document));

  expect((await rehearsal(['types', at('staff.json')])).stdout).toContain('export interface Staff {');
});

test.each([
  ({ value }: { value: { id: number } }) => value.id,
  async ({ value }: { value: { id: number } }) => value.id,
])('a function of the request that is given to returnFor is told where it belongs', (reply) => {
  const mock = new RSMock('bank');

  expect(() => mock.returnFor('GET /', reply as unknown as MockResponse)).toThrow(
    'write new MockResponse().replyWith((request) => ...)',
  );
});
