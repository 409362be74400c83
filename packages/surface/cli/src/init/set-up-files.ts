import type { Project } from '../project/project';
import { configOf } from '../project/test-runner';

export const REPORTERS = "reporters: ['default', 'choreo-rehearsal/reporter']";

const TSCONFIG = {
  compilerOptions: {
    target: 'es2022',
    module: 'node20',
    strict: true,
    isolatedModules: true,
    types: ['jest', 'node'],
  },
};

function jestConfig(isTypeScript: boolean): string {
  const settings = [
    ...(isTypeScript ? ["preset: 'ts-jest'"] : []),
    "// The second writes .rehearsal/report.html, with a diagram of every test's messages.\n  " + REPORTERS,
    'testTimeout: 30_000',
  ];
  return `/** @type {import('jest').Config} */\nmodule.exports = {\n${settings.map((line) => `  ${line},\n`).join('')}};\n`;
}

/** The files that jest needs and the project lacks, by name. */
export function setUpFiles(project: Project, isTypeScript: boolean): [string, string][] {
  const wanted: [string, string | false][] = [
    [
      project.isModule ? 'jest.config.cjs' : 'jest.config.js',
      configOf(project, 'jest') === undefined && jestConfig(isTypeScript),
    ],
    ['tsconfig.json', isTypeScript && `${JSON.stringify(TSCONFIG, null, 2)}\n`],
    ['.rehearsal/.gitignore', '*\n'],
  ];
  return wanted.flatMap(([file, text]) => (text === false || project.has(file) ? [] : [[file, text]]));
}
