import { inspect } from 'node:util';
import { indent } from '@rehearsal/support';
import type { Project } from '../../project/project';
import { additionNotes, readConfig, type Config } from './additions';
import { hasTsconfig, tsconfigFiles, type Setting, type SetUp } from './set-up';

/** A key of jest's configuration. */
interface Option {
  readonly key: string;
  readonly value: unknown;
  /** Shows that a configuration has it already. */
  readonly mark: string;
  readonly remark?: string;
}

const REPORTER = 'choreo-rehearsal/reporter';
const HASTE_MAP = 'choreo-rehearsal/jest/haste-map';
const WATCH_PLUGIN = 'choreo-rehearsal/jest/watch-plugin';

const OPTIONS: readonly Option[] = [
  {
    key: 'reporters',
    value: ['default', REPORTER],
    mark: REPORTER,
    remark: "The second writes .rehearsal/report.html, with a diagram of every test's messages.",
  },
  {
    key: 'haste',
    value: { hasteMapModulePath: HASTE_MAP },
    mark: HASTE_MAP,
    remark: 'These two rerun the tests when a service, a descriptor or a contract changes.',
  },
  { key: 'watchPlugins', value: [WATCH_PLUGIN], mark: WATCH_PLUGIN },
  { key: 'testTimeout', value: 30_000, mark: 'testTimeout' },
];

const RUNS_MODULES = /extensionsToTreatAsEsm|ts-jest\/presets\/[\w-]*esm|EsmPreset/;

/** What jest 30 matches by default. jest 29 passes over `.cjs`. */
const TEST_MATCH: Option = {
  key: 'testMatch',
  value: ['**/__tests__/**/*.?([mc])[jt]s?(x)', '**/?(*.)+(spec|test).?([mc])[jt]s?(x)'],
  mark: 'testMatch',
};

/** The package with which the project's jest reads TypeScript, if it has one. */
export function transformerOf(project: Project): string | undefined {
  return ['ts-jest', '@swc/jest', '@babel/preset-typescript'].find((name) => project.dependsOn(name));
}

function majorOf(project: Project): string | undefined {
  const ranges = project.lineage.flatMap((one) =>
    ['devDependencies', 'dependencies'].map((list) => one.field(list, 'jest')),
  );
  return /^[~^]?(\d+)/.exec(String(ranges.find(Boolean)))?.[1];
}

/** jest runs CommonJS unless Node is given a flag, so the tests of an ES module are compiled to that. */
function transformOptions({ isModule }: Project, transformer: string): Option[] {
  const transform = (how: unknown): Option[] => [
    { key: 'transform', value: { '\\.tsx?$': how }, mark: transformer },
  ];
  if (transformer === '@swc/jest') return transform(transformer);
  if (transformer !== 'ts-jest') return [];
  if (!isModule) return [{ key: 'preset', value: transformer, mark: transformer }];
  const tsconfig = { module: 'commonjs', moduleResolution: 'bundler', verbatimModuleSyntax: false };
  return transform([transformer, { tsconfig: { ...tsconfig, isolatedModules: true } }]);
}

function codeOf({ key, value }: Option, isCommonJs: boolean): string {
  const code = `${key}: ${inspect(value, { depth: null, compact: 5, breakLength: 150 })},`;
  // jest looks for that module from its own folder, which may lie above the project.
  return isCommonJs ? code.replace(`'${HASTE_MAP}'`, 'require.resolve($&)') : code;
}

function configText(options: readonly Option[]): string {
  const lines = options.flatMap((option) => [
    ...(option.remark ? [`// ${option.remark}`] : []),
    codeOf(option, true),
  ]);
  return `/** @type {import('jest').Config} */\nmodule.exports = {\n${indent(lines.join('\n'))}\n};\n`;
}

function notesOn(project: Project, config: Config, options: readonly Option[], test: string): string[] {
  const { file } = config;
  const isCommonJs = file.endsWith('.cjs') || (file.endsWith('.js') && !project.isModule);
  const additions = options.map((option) => ({
    mark: option.mark,
    lines: [
      file.endsWith('.json')
        ? `"${option.key}": ${JSON.stringify(option.value)},`
        : codeOf(option, isCommonJs),
    ],
  }));
  return additionNotes(config, additions, test);
}

export async function jestSetUp(setting: Setting): Promise<SetUp> {
  const { project, manager, isTypeScript, stem } = setting;
  const test = `${stem}.${isTypeScript ? 'ts' : project.isModule ? 'cjs' : 'js'}`;
  const config = await readConfig(project, 'jest');
  const major = majorOf(project);
  const transformer = transformerOf(project) ?? 'ts-jest';
  const isModule = isTypeScript && RUNS_MODULES.test(config?.text ?? '');
  const jest = `${isModule ? 'NODE_OPTIONS=--experimental-vm-modules ' : ''}${manager.exec} jest`;
  const options = [
    ...(isTypeScript && !isModule ? transformOptions(project, transformer) : []),
    ...(test.endsWith('.cjs') && major === '29' ? [TEST_MATCH] : []),
    ...OPTIONS,
  ];
  const source = project.dependsOn('@jest/globals') ? '@jest/globals' : undefined;
  const types = source ? [] : [`@types/jest${major ? `@${major}` : ''}`];
  return {
    test,
    dialect: {
      isTypeScript,
      isModule,
      adapter: 'choreo-rehearsal/jest',
      sources: source ? { test: source, expect: source } : {},
      globalTypes: isTypeScript && !source && hasTsconfig(project) ? 'jest' : undefined,
    },
    files: [
      ...(config ? [] : [[`jest.config.${project.isModule ? 'cjs' : 'js'}`, configText(options)] as const]),
      ...tsconfigFiles(setting, source ? [] : ['jest']),
    ],
    notes: config ? notesOn(project, config, options, test) : [],
    packages: ['jest', ...(isTypeScript ? [transformer, 'typescript@6', ...types] : [])],
    run: jest,
    watch: `${jest} ${project.isInGit ? '--watch' : '--watchAll'}`,
  };
}
