import { UsageError } from '@rehearsal/support';
import type { FlagValues } from '../../command';
import { packageManagerOf } from '../../project/package-manager';
import type { Project } from '../../project/project';
import { runnerOf, type TestRunner } from '../../project/test-runner';
import type { INIT_FLAGS } from '../init-flags';
import { jestSetUp, transformerOf } from './jest-set-up';
import { nodeTestSetUp } from './node-test-set-up';
import { hasTsconfig, type SetUp } from './set-up';
import { vitestSetUp } from './vitest-set-up';

type Flags = FlagValues<typeof INIT_FLAGS>;

const SET_UPS = { jest: jestSetUp, vitest: vitestSetUp, 'node:test': nodeTestSetUp };

/** Whether to write TypeScript, and why not if that may surprise. */
function languageOf(project: Project, runner: TestRunner, flags: Flags): [boolean, string[]] {
  if (flags.typescript && flags.javascript)
    throw new UsageError('Give --typescript or --javascript, not both.');
  if (flags.typescript || flags.javascript) return [flags.typescript === true, []];
  if (runner === 'jest' && transformerOf(project)) return [true, []];
  if (!hasTsconfig(project) && !project.dependsOn('typescript')) return [false, []];
  if (runner !== 'jest' || !project.dependsOn('jest')) return [true, []];
  return [
    false,
    ['The test is JavaScript, since your jest has no ts-jest. With --typescript, init sets that up.'],
  ];
}

/** The set-up that suits the project, with only the packages that it lacks. */
export async function chooseSetUp(
  project: Project,
  name: string,
  flags: Flags,
): Promise<SetUp & { readonly runner: TestRunner }> {
  const runner = runnerOf(project, flags.runner);
  const [isTypeScript, notes] = languageOf(project, runner, flags);
  const manager = packageManagerOf(project);
  const setUp = await SET_UPS[runner]({ project, manager, isTypeScript, stem: `test/${name}.test` });
  const packages = ['choreo-rehearsal', ...setUp.packages].filter(
    (one) => !project.dependsOn(one.replace(/@\d+$/, '')),
  );
  return { ...setUp, runner, packages, notes: [...notes, ...setUp.notes] };
}
