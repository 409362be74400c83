import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { Scale, ScalabilityTest, Suite } from 'choreo-rehearsal/jest';
import { runJest, type TestOutcome } from '../../support/run-jest';

const ts = createRequire(__filename)('typescript') as typeof import('typescript');
const MODES = ['standard', 'legacy'];
let outcomes: TestOutcome[];

function compile(fixture: string, mode: string): string {
  const { outputText } = ts.transpileModule(
    readFileSync(path.join(__dirname, 'fixtures', `${fixture}.ts`), 'utf8'),
    {
      compilerOptions: {
        target: ts.ScriptTarget.ES2022,
        module: ts.ModuleKind.CommonJS,
        experimentalDecorators: mode === 'legacy',
      },
    },
  );
  return `const plainTest = test; globalThis.test = (name, ...rest) => plainTest('${mode} ' + name, ...rest);\n${outputText}`;
}

function outcomeOf(title: string): string | undefined {
  const outcome = outcomes.find((candidate) => candidate.title === title);
  return outcome?.failure || outcome?.status;
}

beforeAll(async () => {
  // Inside the package, so that the files find it by its own name.
  const scratch = path.resolve(__dirname, '../../../.rehearsal');
  mkdirSync(scratch, { recursive: true });
  const folder = mkdtempSync(path.join(scratch, 'decorators-'));
  for (const mode of MODES) {
    for (const fixture of ['suites', 'parameters']) {
      writeFileSync(path.join(folder, `${fixture}-${mode}.test.js`), compile(fixture, mode));
    }
  }
  outcomes = await runJest(folder, '--runInBand', '--testTimeout=20').finally(() =>
    rmSync(folder, { recursive: true }),
  );
}, 120_000);

describe.each(MODES)('with %s decorators', (mode) => {
  test.each([
    ['holds', /^passed$/],
    ['slows', /baseline[^]*Verdict: degrades\. Step 2 \(rate 40, parameter2 2\)/],
    ['unclear', /Verdict: inconclusive[^]*allow: 'inconclusive'/],
    ['allowed', /^passed$/],
    ['inspected', /Expected: 3\nReceived: 2/],
    ['noSteps', /steps must be a whole number, 1 or more, not 0/],
    ["outlasts jest's timeout", /^passed$/],
    ['forgotten', /The class of forgotten needs the decorator @Suite\(\)/],
    ['inherited', /^passed$/],
    ['inherited (Rising)', /Verdict: degrades/],
  ])('%s', (title, expected) => {
    expect(outcomeOf(`${mode} ${title}`)).toMatch(expected);
  });
});

test('@Scale gives the initial values in legacy mode, and every parameter needs one', () => {
  expect(outcomeOf('legacy scaled')).toBe('passed');
  expect(outcomeOf('legacy partly')).toContain('Parameter 2 of partly has no initial value.');
});

test('a @Scale that the compiler dropped fails the test', () => {
  expect(outcomeOf('standard scaled')).toContain(
    'Without experimentalDecorators in tsconfig.json, the compiler drops @Scale.',
  );
});

test('decorators that would leave a test unrun are refused', () => {
  class Unmarked {
    method(rate: number): number {
      return rate;
    }
  }
  const misuse =
    (decorator: unknown, ...args: unknown[]) =>
    (): unknown =>
      Reflect.apply(decorator as () => void, undefined, args);

  expect(misuse(Suite, Unmarked)).toThrow('Write @Suite() with its parentheses');
  expect(misuse(Suite(), Unmarked)).toThrow('The @Suite() class Unmarked has no @ScalabilityTest method.');
  expect(misuse(ScalabilityTest, Unmarked.prototype, 'method', {})).toThrow(
    '@ScalabilityTest needs its options',
  );
  expect(misuse(ScalabilityTest({ steps: 2 }), Unmarked, 'method', { value: Date })).toThrow(
    'that is not static',
  );
  expect(misuse(Scale, Unmarked.prototype, 'method', 0)).toThrow('@Scale needs an initial value');
  Scale(20)(Unmarked.prototype, 'method', 0);
  expect(misuse(Suite(), Unmarked)).toThrow('Unmarked.method has @Scale but no @ScalabilityTest.');
});
