import { additionNotes, readConfig } from './additions';
import { tsconfigFiles, type Setting, type SetUp } from './set-up';

const PLUGIN = 'choreo-rehearsal/vitest/plugin';
const REPORTER = 'choreo-rehearsal/vitest/reporter';

const IMPORT = `import { rehearsalWatch } from '${PLUGIN}';`;
const PLUGINS = 'plugins: [rehearsalWatch()],';
const REPORTERS = `reporters: ['default', '${REPORTER}'],`;
const TIMEOUT = 'testTimeout: 30_000,';

const CONFIG = `${IMPORT}
import { defineConfig } from 'vitest/config';

export default defineConfig({
  // This reruns the tests when a service, a descriptor or a contract changes.
  ${PLUGINS}
  test: {
    // The second writes .rehearsal/report.html, with a diagram of every test's messages.
    ${REPORTERS}
    ${TIMEOUT}
  },
});
`;

const ADDITIONS = [
  { mark: PLUGIN, lines: [IMPORT, `// In the configuration:`, PLUGINS] },
  { mark: REPORTER, lines: [`test: { ${REPORTERS} ${TIMEOUT.slice(0, -1)} },`] },
];

export async function vitestSetUp(setting: Setting): Promise<SetUp> {
  const { project, manager, isTypeScript, stem } = setting;
  // vitest can only be imported, so in a CommonJS project the files say that they are modules.
  const ending = `${project.isModule ? '' : 'm'}${isTypeScript ? 'ts' : 'js'}`;
  const test = `${stem}.${ending}`;
  const config = await readConfig(project, 'vitest');
  return {
    test,
    dialect: {
      isTypeScript,
      isModule: true,
      adapter: 'choreo-rehearsal/vitest',
      sources: { test: 'vitest', expect: 'vitest' },
    },
    files: [...(config ? [] : [[`vitest.config.${ending}`, CONFIG] as const]), ...tsconfigFiles(setting, [])],
    notes: config ? additionNotes(config, ADDITIONS, test) : [],
    packages: ['vitest@4', ...(isTypeScript ? ['typescript@6'] : [])],
    run: `${manager.exec} vitest run`,
    watch: `${manager.exec} vitest watch`,
  };
}
