import { readReport } from '../report/reported-run';
import { Consumer, type Manager } from './consumer';
import { checkJest, MATCHER_TYPES } from './under-jest';

interface Loop {
  readonly runner: 'jest 29' | 'jest 30' | 'vitest' | 'node:test';
  readonly manager: Manager;
  readonly type: 'commonjs' | 'module';
  /** What the project has before `init`, which must name the rest. */
  readonly packages: readonly string[];
  /** The test that `init` then writes. */
  readonly ending: string;
}

const TS = 'typescript@6';
const withTypes = (major: number): string[] =>
  ['jest', '@jest/globals', '@types/jest'].map((name) => `${name}@${major}`).concat('ts-jest', TS);

const LOOPS: readonly Loop[] = [
  { runner: 'jest 29', manager: 'pnpm', type: 'commonjs', packages: withTypes(29), ending: 'ts' },
  { runner: 'jest 29', manager: 'npm', type: 'module', packages: ['jest@29', 'ts-jest', TS], ending: 'ts' },
  { runner: 'jest 30', manager: 'pnpm', type: 'module', packages: withTypes(30), ending: 'ts' },
  { runner: 'jest 30', manager: 'npm', type: 'commonjs', packages: [TS], ending: 'ts' },
  { runner: 'vitest', manager: 'pnpm', type: 'commonjs', packages: ['vitest@4', TS], ending: 'mts' },
  { runner: 'vitest', manager: 'npm', type: 'module', packages: ['vitest@4'], ending: 'js' },
  { runner: 'node:test', manager: 'pnpm', type: 'module', packages: [TS], ending: 'ts' },
  { runner: 'node:test', manager: 'npm', type: 'commonjs', packages: [], ending: 'js' },
];

const OWN_TEST = `test('the shop charges for every item', async () => {
  run.mock('bank').returnFor('charge', new MockResponse().replyWith({ receipt: 'r1' }));

  await run.client('shop').request('buy', { body: { quantity: 2 } });

  expect(run).toHaveMessage({ from: 'shop', to: 'bank', operation: 'charge', body: { amount: 6 } });
  expect(run).toBeValid();
});
`;

const MISSPELT = `// @ts-expect-error
export const misspelt = () => run.client('shop').request('buy', { body: { quantiy: 2 } });
`;

/** Each test in the report: its title, its outcome and its messages' count. */
function reported(project: Consumer): string[] {
  const entries = readReport(project.pathOf('.rehearsal/report.html'));
  return entries.map(({ title, status, remark }) => `${title}: ${status}, ${remark}`).sort();
}

async function goRound(project: Consumer, tarball: string, loop: Loop): Promise<void> {
  const test = `test/choreography.test.${loop.ending}`;
  const isTypeScript = loop.ending.endsWith('ts');
  project.copy('test/features/package/fixtures/shop', '.');
  await project.install([tarball, ...loop.packages]);

  const printed = await project.exec('rehearsal init shop.yaml bank.yaml --json');
  const { runner, next, types } = JSON.parse(printed) as { runner: string; next: string[]; types: string };
  const runTests = next.at(-1)!;
  expect(runner).toBe(loop.runner.split(' ')[0]);
  expect(`${types} ${next.join(' ')}`).not.toMatch(loop.manager === 'npm' ? /pnpm/ : /\bnp[mx]/);
  await project.run([...next, `${types} --check`].join(' && '));
  expect(reported(project)).toEqual([
    'bank answers charge: passed, 2 messages',
    'shop answers buy: passed, 2 messages',
  ]);
  if (isTypeScript) {
    project.edit(test, (text) => text + MISSPELT);
    if (runner === 'jest')
      for (const [name, code] of Object.entries(MATCHER_TYPES)) project.write(name, code);
    await project.exec('tsc --noEmit');
  }

  project.edit('choreography.yaml', (text) => text.replace(/^# (?=services:| )/gm, ''));
  project.edit(test, (text) => text.replace(/^test\([^]*/m, OWN_TEST));
  const red = await project.attempt(runTests);
  expect(red).toEqual({ code: 1, output: expect.stringMatching(/amount\s+expected 6\s+received 3/) });
  expect(red.output).toMatch(/shop -> bank/);
  expect(reported(project)).toEqual([expect.stringMatching(/^the shop charges for every item: failed/)]);

  project.edit('server.js', (text) => text.replace('Math.min(quantity, 1)', 'quantity'));
  await project.run(runTests);
  expect(reported(project)).toEqual(['the shop charges for every item: passed, 4 messages']);
}

/** @param tarball Gives the packed package's path. */
export function testDailyLoops(tarball: () => string): void {
  test.concurrent.each(LOOPS)('under $runner and $manager, as $type, in .$ending', async (loop) => {
    const scripts = loop.runner === 'node:test' ? { test: 'node --test' } : {};
    const project = new Consumer(loop.manager, { type: loop.type, scripts });
    try {
      await goRound(project, tarball(), loop);
      if (loop.runner.startsWith('jest')) await checkJest(project, Number(loop.runner.slice(-2)));
    } finally {
      project.remove();
    }
  });
}
