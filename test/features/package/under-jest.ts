import { rmSync } from 'node:fs';
import { pages } from '../docs/pages';
import { samplesOf } from '../docs/samples';
import type { Consumer } from './consumer';

const MATCHING = `import 'choreo-rehearsal/jest';
expect(1).not.toHaveMessage({ operation: 'a' });
// @ts-expect-error
expect(1).toHaveMessage({ operaton: 'a' });
`;

/** Files that must compile, by name. */
export const MATCHER_TYPES = {
  'with-types-jest.ts': `/// <reference types="jest" />\n${MATCHING}`,
  'with-jest-globals.ts': `import { expect } from '@jest/globals';\n${MATCHING}`,
};

/** Default jest has no transform for `import`. */
function asCommonJs(code: string): string {
  return code
    .replace(/^import (\{[^}]*\}) from ('.*');/gm, 'const $1 = require($2);')
    .replace(/^import ('.*');/gm, 'require($1);');
}

/** The manual's first samples that dispose of something, and that use fast-check, with nothing more to install. */
async function checkSamples(project: Consumer): Promise<void> {
  const plain = pages
    .flatMap(samplesOf)
    .filter(
      ({ code, failure }) =>
        failure === undefined && !/from '(?!node:|choreo-rehearsal(\/jest|\/fast-check)?')/.test(code),
    );
  const chosen = ['await using', '/fast-check'].flatMap((words) =>
    plain.filter(({ code }) => code.includes(words)).slice(0, 3),
  );
  expect(chosen.length).toBeGreaterThan(3);
  for (const { name, code } of chosen) project.write(`manual/${name}`, code);

  // Their paths lead from the package's own folder.
  const jest = `node '${project.pathOf('node_modules/jest/bin/jest.js')}' --config '${project.pathOf('jest.config.js')}'`;
  await project.run(
    `cd node_modules/choreo-rehearsal && ${jest} --runInBand --reporters=default --testPathPattern=/manual/`,
  );
}

async function checkPlainJavaScript(project: Consumer): Promise<void> {
  rmSync(project.pathOf('jest.config.cjs'));
  await project.exec('rehearsal init bank.yaml --javascript --name plain');

  expect(await project.exec('jest plain.test.cjs')).toMatch(/Tests: +1 passed, 1 total/);
}

async function checkCleanExit(project: Consumer): Promise<void> {
  const sample = samplesOf('docs/guides/assert-on-messages.md').at(-1)?.code ?? '';
  project.write('plain/manual.test.js', asCommonJs(sample));
  project.copy('test/features/package/fixtures/stopped.test.js', 'plain/stopped.test.js');
  for (const folder of ['docs/samples', 'examples/future-market/contracts']) project.copy(folder);

  // Each way of running it reports a leak in its own words.
  for (const flag of ['--runInBand', '--detectOpenHandles']) {
    const output = await project.exec(`jest --config '{}' --testTimeout=60000 ${flag} plain/`);
    expect(output).toMatch(/Tests: +2 passed, 2 total/);
    expect(output).not.toMatch(/open handle|did not exit/);
  }
}

/** What else needs an installed jest is shared out among the projects that have one. */
export async function checkJest(project: Consumer, major: number): Promise<void> {
  expect(project.read('node_modules/jest/package.json')).toContain(`"version": "${major}.`);
  if (major === 29) await (project.manager === 'pnpm' ? checkSamples : checkPlainJavaScript)(project);
  else if (project.manager === 'npm') await checkCleanExit(project);
}
