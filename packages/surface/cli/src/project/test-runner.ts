import { suggest, UsageError } from '@rehearsal/support';
import type { Flag } from '../command';
import type { Project } from './project';

const RUNNERS = ['jest', 'vitest', 'node:test'] as const;

export type TestRunner = (typeof RUNNERS)[number];

export const RUNNER_FLAG = {
  type: 'string',
  value: 'NAME',
  help: "jest, vitest or node:test (default: the project's own, or else jest)",
} as const satisfies Flag;

const ENDINGS = ['js', 'cjs', 'mjs', 'ts', 'cts', 'mts'];
const filesNamed = (stem: string): string[] => ENDINGS.map((ending) => `${stem}.${ending}`);

const COMMANDS: Record<TestRunner, RegExp> = {
  jest: /(^|[\s/"'&;])jest(\.js)?(?=$|[\s"'&;])|\b(react-scripts|craco) test\b/,
  vitest: /(^|[\s/"'&;])vitest(\.mjs)?(?=$|[\s"'&;])/,
  'node:test': /\b(node|tsx)\s([^&;|]*\s)?--test(?=$|[\s"'&;])/,
};

/** The file that configures a runner, if one does. vitest also reads vite's. */
export function configOf(project: Project, runner: TestRunner): string | undefined {
  if (runner === 'jest' && project.field('jest')) return 'package.json';
  const files = {
    jest: [...filesNamed('jest.config'), 'jest.config.json'],
    vitest: [...filesNamed('vitest.config'), ...filesNamed('vite.config')],
    'node:test': [],
  };
  return files[runner].find((file) => project.has(file));
}

/** The `test` script, then the scripts that it names, and then those like `test:unit`. */
function testScriptsOf(project: Project): string[] {
  const scripts = new Map<string, unknown>(Object.entries(project.field('scripts') ?? {}));
  const names = new Set(['test']);
  for (const name of names)
    for (const word of String(scripts.get(name)).split(/[\s"'&;]+/)) if (scripts.has(word)) names.add(word);
  for (const name of scripts.keys()) if (name.startsWith('test:')) names.add(name);
  return [...names].map((name) => scripts.get(name)).filter((script) => typeof script === 'string');
}

/** The project's own script that starts a runner, if one does. */
export function scriptOf(project: Project, runner: TestRunner): string | undefined {
  return testScriptsOf(project).find((script) => COMMANDS[runner].test(script));
}

function signsIn(project: Project): TestRunner[] {
  return [
    ...testScriptsOf(project).flatMap((script) => RUNNERS.filter((runner) => COMMANDS[runner].test(script))),
    // vite's file alone says nothing of tests.
    ...RUNNERS.filter((runner) => configOf(project, runner)?.startsWith('vite.') === false),
    ...RUNNERS.filter((runner) => project.lists(runner)),
  ];
}

/** The runner that `--runner` names, or else the one that the project's scripts, files or dependencies show. */
export function runnerOf(project: Project, flag: string | undefined): TestRunner {
  if (flag === undefined) return project.lineage.flatMap(signsIn)[0] ?? 'jest';
  const runner = RUNNERS.find((name) => name === flag.replace(/^node(-test)?$/, 'node:test'));
  if (runner) return runner;
  throw new UsageError(`--runner does not know "${flag}". ${suggest(flag, RUNNERS)}`);
}
