import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { MutationResult } from 'choreo-rehearsal';
import { rehearsal, ROOT } from '../cli/rehearsal';

const EXAMPLE = path.join(ROOT, 'examples/future-market/tests/4-whole/acceptance.test.ts');
const ASSERTION = /^ {2}expect\(delivery\)\..*\n/m;

// Inside the package, so that the copy can import it by its name.
mkdirSync(path.join(ROOT, '.rehearsal'), { recursive: true });
const folder = mkdtempSync(path.join(ROOT, '.rehearsal', 'example-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function mutate(source: string, only: string): Promise<MutationResult> {
  const market = JSON.stringify(path.join(EXAMPLE, '../../market'));
  writeFileSync(
    path.join(folder, 'acceptance.test.ts'),
    source.replace("'../market'", () => market),
  );
  const config = JSON.stringify({
    rootDir: ROOT,
    roots: [folder],
    transform: { '\\.ts$': '@swc/jest' },
    testTimeout: 60_000,
  });
  const out = path.join(folder, 'result.json');
  const { code, stderr } = await rehearsal([
    'mutate',
    '--only',
    only,
    '--out',
    out,
    '--',
    '--config',
    config,
  ]);
  if (code !== 0) throw new Error(stderr);
  return MutationResult.load(out);
}

const source = readFileSync(EXAMPLE, 'utf8');
const REPLY = 'customer -> shopper getDeliveryData response';

test('without its assertion on the delivery, a wrong address survives', async () => {
  expect(source).toMatch(ASSERTION);
  const { survivors } = await mutate(source.replace(ASSERTION, ''), `${REPLY}: change address`);

  expect(survivors).toMatchObject([{ id: `${REPLY}: change address` }]);
});

test('with it, no mutant of that message survives', async () => {
  const { counts, mutants } = await mutate(source, REPLY);

  expect(mutants.map(({ id }) => id)).toContain(`${REPLY}: change address`);
  expect(counts.killed).toBe(mutants.length);
});
