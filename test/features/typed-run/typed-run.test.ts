import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { emitDeclarations } from '../../support/emit-declarations';
import { runJest } from '../../support/run-jest';
import { rehearsal, ROOT } from '../cli/rehearsal';

const FIXTURES = path.join(__dirname, 'fixtures');
const LONGEST_ERROR = 350;

let folder: string;
let compiler: ts.LanguageService;

/** The comments at the ends of a fixture's lines, by the line's number. */
function notesIn(name: string): [line: number, note: string][] {
  const lines = readFileSync(path.join(folder, name), 'utf8').split('\n');
  return lines.flatMap((text, index): [number, string][] => {
    const note = /[;,] \/\/ (.*)/.exec(text)?.[1];
    return note === undefined ? [] : [[index + 1, note]];
  });
}

function errorsIn(name: string): [line: number, message: string][] {
  const file = path.join(folder, name);
  return [...compiler.getSyntacticDiagnostics(file), ...compiler.getSemanticDiagnostics(file)].map(
    (error) => [
      error.file!.getLineAndCharacterOfPosition(error.start!).line + 1,
      ts.flattenDiagnosticMessageText(error.messageText, '\n'),
    ],
  );
}

beforeAll(async () => {
  mkdirSync(path.join(ROOT, '.rehearsal'), { recursive: true });
  folder = mkdtempSync(path.join(ROOT, '.rehearsal/typed-run-'));
  cpSync(FIXTURES, folder, { recursive: true });
  for (const name of ['market', 'odd']) {
    const args = ['types', path.join(FIXTURES, `${name}.yaml`), '--out', path.join(folder, `${name}.ts`)];
    expect(await rehearsal(args)).toMatchObject({ code: 0, stderr: '' });
    const file = path.join(folder, `${name}.ts`);
    writeFileSync(file, readFileSync(file, 'utf8').replace('// @ts-nocheck\n', ''));
  }
  const files = ts.sys.readDirectory(folder, ['.ts', '.mts']);
  const options = emitDeclarations(path.join(folder, 'declarations'));
  compiler = ts.createLanguageService({
    ...ts.sys,
    useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
    getCompilationSettings: () => options,
    getDefaultLibFileName: ts.getDefaultLibFilePath,
    getScriptFileNames: () => files,
    getScriptVersion: () => '1',
    getScriptSnapshot: (file) => ts.ScriptSnapshot.fromString(ts.sys.readFile(file) ?? ''),
  });
}, 300_000);

afterAll(() => rmSync(folder, { recursive: true, force: true }));

test.each(['market.ts', 'odd.ts', 'right.test.ts', 'loose.ts'])('%s compiles', (name) => {
  expect(errorsIn(name)).toEqual([]);
});

test('the code that compiles also passes', async () => {
  const outcomes = await runJest(folder);

  expect(outcomes).toHaveLength(6);
  expect(outcomes.filter(({ status }) => status !== 'passed')).toEqual([]);
});

test.each(['wrong.ts', 'odd-usage.ts', 'under-globals.ts', 'under-vitest.mts', 'under-node.ts'])(
  'in %s, each line with a comment has one short error that says so, and no other line has any',
  (name) => {
    const errors = errorsIn(name);

    expect(errors).toEqual(notesIn(name).map(([line, note]) => [line, expect.stringContaining(note)]));
    expect(errors.filter(([, text]) => text.length > LONGEST_ERROR || text.split('\n').length > 2)).toEqual(
      [],
    );
  },
);

test('the editor offers roles, operations and fields', () => {
  const file = path.join(folder, 'completions.ts');
  const offered = [...readFileSync(file, 'utf8').matchAll(/(?<=')\||(?<=\|\*\/)/g)].map(({ index }) =>
    (compiler.getCompletionsAtPosition(file, index, {})?.entries ?? [])
      .map(({ name }) => name)
      .filter((name) => name !== 'asymmetricMatch')
      .sort()
      .join(' '),
  );

  expect(offered).toEqual(notesIn('completions.ts').map(([, names]) => names));
});
