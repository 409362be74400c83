import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { init } from '../compose/init-draft';
import { useFolder } from '../report/reported-run';

const parent = useFolder();

interface Started {
  readonly written: string[];
  readonly notes: string[];
  readonly next: string[];
  readonly watch: string;
}

async function start(
  files: Record<string, string | object>,
  ...words: string[]
): Promise<Started & { read: (file: string) => string }> {
  const folder = mkdtempSync(path.join(parent, 'project-'));
  const textOf = (content: string | object): string =>
    typeof content === 'string' ? content : JSON.stringify(content);
  for (const [name, content] of Object.entries(files))
    writeFileSync(path.join(folder, name), textOf(content));
  const read = (file: string): string => readFileSync(path.join(folder, file), 'utf8');

  const { code, stdout, stderr } = await init(folder, ...words, '--json');

  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  for (const [name, content] of Object.entries(files)) expect(read(name)).toBe(textOf(content));
  return { ...(JSON.parse(stdout) as Started), read };
}

test("jest's settings in package.json get the lines that they lack, as JSON", async () => {
  const jest = { roots: ['src'], reporters: ['choreo-rehearsal/reporter'] };
  const manifest = { jest, devDependencies: { jest: '^29.7.0' }, packageManager: 'pnpm@10.0.0' };

  const { notes, next, watch } = await start({ 'package.json': manifest }, '--typescript');

  expect(JSON.parse(`{${notes[1]?.replace(/.*\n/, '').slice(0, -1)}}`)).toEqual({
    preset: 'ts-jest',
    haste: { hasteMapModulePath: 'choreo-rehearsal/jest/haste-map' },
    watchPlugins: ['choreo-rehearsal/jest/watch-plugin'],
    testTimeout: 30_000,
  });
  expect(notes[2]).toContain('takes test/choreography.test.ts');
  expect([...next, watch]).toEqual([
    'pnpm add --save-dev choreo-rehearsal ts-jest typescript@6 @types/jest@29',
    'pnpm exec jest',
    'pnpm exec jest --watchAll',
  ]);
});

test("vite's configuration is not hidden behind a new one", async () => {
  const manifest = { type: 'module', devDependencies: { vitest: '4' } };
  const files = { 'package.json': manifest, 'vite.config.ts': 'export default {};', 'tsconfig.json': {} };

  const { written, notes } = await start(files);

  expect(written.filter((file) => /^(test|vite|tsconfig)/.test(file))).toEqual([
    'test/choreography.test.ts',
    'test/roles.ts',
  ]);
  expect(notes.join('\n')).toMatch(
    /vite.config.ts is as you had it[^]*rehearsalWatch\(\)[^]*vitest\/reporter/,
  );
});

test('a jest that cannot read TypeScript gets a test that it can run', async () => {
  const { written, notes } = await start({
    'package.json': { devDependencies: { jest: '30', typescript: '6' } },
  });

  expect(written).toContain('test/choreography.test.js');
  expect(notes.join('\n')).toContain('--typescript');
});

test('a call has the required fields alone, with the shortest choice, whatever the example holds', async () => {
  const text = { type: 'string' };
  const object = (properties: object, more = {}): object => ({
    type: 'object',
    required: Object.keys(properties),
    properties,
    ...more,
  });
  const schema = {
    ...object({
      payment: {
        oneOf: [object({ card: text, holder: text, expiry: text }), object({ cash: { const: true } })],
      },
      buyer: object({ id: { const: 7 } }, { example: { id: 7, nickname: 'Al' } }),
    }),
  };
  const content = { 'application/json': { schema } };
  const parameters = [{ name: 'page', in: 'query', schema: text }];
  const post = {
    parameters,
    requestBody: { required: true, content },
    responses: { 204: { description: '' } },
  };
  const contract = {
    openapi: '3.1.0',
    info: { title: 'Shop', version: '1' },
    paths: { '/orders': { post } },
  };

  const { read } = await start({ 'shop.json': contract });

  expect(read('test/choreography.test.js').replace(/\s+/g, ' ')).toContain(
    "request('POST /orders', { body: { payment: { cash: true }, buyer: { id: 7 } } })",
  );
});

test('a jest that runs ES modules gets one', async () => {
  const files = {
    'package.json': {
      type: 'module',
      devDependencies: { 'choreo-rehearsal': '*', jest: '30', 'ts-jest': '29' },
    },
    'jest.config.js': "export default { preset: 'ts-jest/presets/default-esm' };",
    'package-lock.json': {},
  };

  const { read, next } = await start(files);

  expect(read('test/choreography.test.ts')).toContain('import.meta.url');
  expect(next.at(-1)).toBe('NODE_OPTIONS=--experimental-vm-modules npx jest');
});
