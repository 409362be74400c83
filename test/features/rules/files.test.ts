import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { FileError, loadRules, never, Trace } from 'choreo-rehearsal';
import { rehearsal, type Ended } from '../cli/rehearsal';
import { STORE } from '../../support/store-rig';
import { paidFirst, sent, story } from './support/orders';

const SAMPLE = path.join(__dirname, '../stored-formats/fixtures/rules-1.yaml');
const text = readFileSync(SAMPLE, 'utf8');
const folder = mkdtempSync(path.join(tmpdir(), 'rules-'));

afterAll(() => rmSync(folder, { recursive: true }));

function fileWith(content: string | Buffer): string {
  const file = path.join(folder, 'my.rules.yaml');
  writeFileSync(file, content);
  return file;
}

test.each<[string, string | Buffer]>([
  ['with CRLF and a byte order mark', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['with CR', text.replaceAll('\n', '\r')],
  ['as UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['with document markers and trailing blanks', `---\n${text.replaceAll('\n', '  \n')}...`],
])('a file saved %s gives the same rules', async (_, content) => {
  expect(JSON.stringify(await loadRules(fileWith(content)))).toBe(JSON.stringify(await loadRules(SAMPLE)));
});

test('an id that no number can hold is not rounded', async () => {
  const [, noGift] = await loadRules(SAMPLE);
  const verdictFor = (id: unknown): unknown =>
    noGift?.check(Trace.from([sent('pay'), sent('gift', id)])).verdict;
  expect([verdictFor('9007199254740993'), verdictFor(9007199254740992)]).toEqual(['violated', 'satisfied']);
});

test('rules written in TypeScript can be stored as JSON, unless they hold a function', async () => {
  const rules = [paidFirst, never({ operation: /^REF/i })];
  const loaded = await loadRules(fileWith(JSON.stringify({ version: 1, rules })));
  const trace = story('pay, refund, ship');
  expect(loaded.map((rule) => rule.check(trace).message)).toEqual(
    rules.map((rule) => rule.check(trace).message),
  );
  expect(() => JSON.stringify(never({ body: () => true }))).toThrow(
    'a function or a matcher cannot be stored',
  );
});

test.each([
  ['version: 1', 'version: 2', /:1: .*version 2/],
  ['to: ship', 'to: shop', /:22: Rule "shipped soon".*no point "shop"/],
  ['order > 0', 'total > 0', /:19: Rule "shipped soon".*"total" is never bound/],
  ['precedes:', 'preceeds:', /:9: .*preceeds.*precedes/],
  ['shipped soon', 'paid first', /:16: .*an earlier rule has the same name/],
  ['$bind: order } } }\n\n', 'bind: order } } }\n\n', /Did you mean "\$bind"/],
])('a file with %j changed to %j is refused, with the line', async (old, slip, problem) => {
  const loading = loadRules(fileWith(text.replace(old, () => slip)));
  await expect(loading).rejects.toThrow(FileError);
  await expect(loading).rejects.toThrow(problem);
});

test('an operation that is not among the known ones is refused', async () => {
  await expect(loadRules(SAMPLE, { operations: ['pay', 'ship', 'gifts', 'cancel'] })).rejects.toThrow(
    /Rule "no gift for the café".*no contract has an operation "gift". Did you mean "gifts"/,
  );
});

describe('rehearsal check --rules', () => {
  async function check(steps: string, ...flags: string[]): Promise<Ended> {
    const file = path.join(folder, 'run.jsonl');
    await story(steps).save(file);
    return await rehearsal(['check', file, '--rules', SAMPLE, ...flags]);
  }

  test('passes, or fails with the explanation', async () => {
    expect(await check('pay, ship')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('3 of 3 rules passed.') as string,
    });
    expect(await check('ship, pay')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('Out of order') as string,
    });
  });

  test('fails a vacuous rule unless it is allowed', async () => {
    expect(await check('browse')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('--allow-vacuous') as string,
    });
    expect((await check('browse', '--allow-vacuous')).code).toBe(0);
  });

  test('gives the matched messages as JSON', async () => {
    expect(JSON.parse((await check('pay, refund, ship', '--json')).stdout)).toMatchObject({
      passed: false,
      rules: [{ rule: 'paid first', verdict: 'violated', matched: { later: 3 }, forbidden: [2] }, {}, {}],
    });
  });

  test('takes an operation that no contract has as bad input', async () => {
    expect(await check('pay', '--contract', STORE)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/Rule "paid first".*no contract has an operation "ship"/) as string,
    });
  });
});
