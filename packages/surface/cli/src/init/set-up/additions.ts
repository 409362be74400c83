import { indent, readTextFile } from '@rehearsal/support';
import type { Project } from '../../project/project';
import { configOf, type TestRunner } from '../../project/test-runner';

/** Lines that a configuration needs, unless it holds the mark already. */
export interface Addition {
  readonly mark: string;
  readonly lines: readonly string[];
}

const CHOOSES_TESTS = /\b(roots|rootDir|testMatch|testRegex|projects|include|root|dir)["']?\s*:/;

export interface Config {
  readonly file: string;
  readonly text: string;
}

/** It is only searched, never run. */
export async function readConfig(project: Project, runner: TestRunner): Promise<Config | undefined> {
  const file = configOf(project, runner);
  if (file === undefined) return undefined;
  if (file === 'package.json') return { file, text: JSON.stringify(project.field('jest')) };
  return { file, text: await readTextFile(file, 'text').catch(() => '') };
}

/** Says what a configuration file lacks, since it is never changed. */
export function additionNotes(
  { file, text }: Config,
  additions: readonly Addition[],
  test: string,
): string[] {
  const lines = additions.filter(({ mark }) => !text.includes(mark)).flatMap((addition) => addition.lines);
  const adding = `${file} is as you had it. Add this to ${file === 'package.json' ? 'its "jest"' : 'it'}, joining any list or object that is there already:`;
  return [
    ...(lines.length > 0 ? [`${adding}\n${indent(lines.join('\n'))}`] : []),
    ...(CHOOSES_TESTS.test(text) ? [`${file} says where tests lie. Make sure that it takes ${test}.`] : []),
  ];
}
