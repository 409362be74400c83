import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'api-check-')));
afterAll(() => rmSync(folder, { recursive: true }));

const DECLARATIONS = {
  parts: `
    export interface Named { inner: Hidden }
    export interface Hidden {}
    export interface OfRunner {}
    export interface Unused {}`,
  steps: 'export interface Step {}',
  main: `
    import type { Step } from './steps';
    export type * as Steps from './steps';
    import type { OfRunner } from './parts';
    export type { Named } from './parts';
    export declare function run(step: Step): OfRunner;`,
  runner: `
    import type { Named, OfRunner } from './parts';
    export type { OfRunner };
    export declare function use(named: Named): OfRunner;`,
};

test('the API check names each type that cannot be imported from the entry point that reaches it', () => {
  const fileOf = (name: string): string => path.join(folder, `${name}.d.ts`);
  for (const [name, text] of Object.entries(DECLARATIONS)) writeFileSync(fileOf(name), text);
  const script = `
    import { listDeclarations } from '${pathToFileURL('scripts/api/declaration-listing.mjs').href}';
    console.log(JSON.stringify(listDeclarations(...JSON.parse(process.argv[1])).problems));`;
  const given = JSON.stringify([{ main: fileOf('main'), runner: fileOf('runner') }, folder]);

  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', script, given], {
    encoding: 'utf8',
  });

  expect(JSON.parse(printed).sort()).toEqual([
    expect.stringContaining('Named uses Hidden (parts.d.ts), which cannot be imported from main.'),
    expect.stringContaining('run uses OfRunner (parts.d.ts), which cannot be imported from main.'),
  ]);
});
