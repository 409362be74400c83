import { indent } from '@rehearsal/support';
import { tsconfigFiles, type Setting, type SetUp } from './set-up';

const ADAPTER = 'choreo-rehearsal/node-test';
const REPORTERS =
  '--test-reporter=spec --test-reporter-destination=stdout ' +
  `--test-reporter=${ADAPTER}/reporter --test-reporter-destination=stderr`;

/** node:test has no file of settings, so its command holds them. */
function scriptNotes({ project }: Setting, command: string): string[] {
  const script = String(project.field('scripts', 'test'));
  if (script.includes(`${ADAPTER}/reporter`)) return [];
  if (/--test\b/.test(script))
    return [
      `package.json is as you had it. For the report, add this after --test in its script:\n${indent(REPORTERS)}`,
    ];
  const line = `"test": ${JSON.stringify(command)}`;
  return [`To keep the command, add this to "scripts" in package.json:\n${indent(line)}`];
}

export function nodeTestSetUp(setting: Setting): SetUp {
  const { project, isTypeScript, stem } = setting;
  const ending = isTypeScript ? 'ts' : 'js';
  const test = `${stem}.${ending}`;
  const node = `node ${isTypeScript ? '--import tsx ' : ''}--test`;
  return {
    test,
    dialect: {
      isTypeScript,
      isModule: project.isModule,
      adapter: ADAPTER,
      sources: { test: 'node:test', expect: ADAPTER },
    },
    files: tsconfigFiles(setting, []),
    notes: scriptNotes(setting, `${node} ${REPORTERS} test/*.test.${ending}`),
    packages: isTypeScript ? ['tsx', 'typescript@6'] : [],
    run: `${node} ${REPORTERS} ${test}`,
    watch: `${node} --watch ${test}`,
  };
}
