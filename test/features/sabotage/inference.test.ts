import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { formula, relation, shift, type RelationDefinition, type RelationResult } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { rehearsal } from '../cli/rehearsal';
import { buy, enactShop } from '../../support/silent-systems';

const folder = mkdtempSync(path.join(tmpdir(), 'rehearsal-inference-'));

afterAll(() => rmSync(folder, { recursive: true }));

interface Pair {
  readonly correct: boolean;
  readonly mutant?: string;
  readonly source: Record<'input' | 'output', Record<string, number>>;
}

test('a message that comes late, under a fresh id, is recorded with its own execution', async () => {
  const file = path.join(folder, 'pairs.jsonl');
  const { code, stderr } = await rehearsal([
    ...[
      'infer',
      'test/features/sabotage/fixtures/late-shop/shop.yaml',
      'quote',
      '--transform',
      'shift:body.price,1',
    ],
    ...['--cases', '3', '--faulty-cases', '1', '--pairs', file, '--out', path.join(folder, 'inferred.js')],
  ]);
  const [, ...lines] = readFileSync(file, 'utf8').trim().split('\n');
  const pairs = lines.map((line) => JSON.parse(line) as Pair);
  const correct = pairs.filter((pair) => pair.correct).map(({ source }) => source);

  expect(correct).toHaveLength(3);
  expect(correct.map(({ output }) => output['trace.PUT /parcels/{id}.parcels.sum'])).toEqual(
    correct.map(({ input }) => input['body.quantity']),
  );
  expect(pairs.map(({ mutant }) => mutant)).toContain('shop -> post PUT /parcels/{id}: change parcels');
  expect([code, stderr]).toEqual([2, expect.stringContaining('Too few pairs')]);
}, 180_000);

describe('a formula', () => {
  async function check(
    text: string,
    more: Partial<RelationDefinition<object>> = {},
  ): Promise<RelationResult> {
    await using run = await enactShop(({ call, body }) => call('bank', '/charges', body));
    return await relation<object>({
      ...{
        name: 'inferred',
        source: [{ amount: 5 }],
        observe: run,
        settle: { quietFor: 0, timeout: 30_000 },
      },
      ...{ run: (order: object) => buy(run, order), followUp: shift('amount', 1), expect: formula(text) },
      ...more,
    }).check();
  }
  const charged = (field: string): string => `followUp.output["trace.PUT /charges.${field}.sum"]`;

  test('with a misspelt sum is refused, though another of its numbers is there', async () => {
    await expect(check(`${charged('amuont')} <= followUp.input.amount`)).rejects.toThrow(
      'Did you mean "amount"?',
    );
    await expect(await check(`${charged('amount')} <= followUp.input.amount`)).toHold();
  });

  test('does not count a message that never arrived', async () => {
    const text = `${charged('amount')} == followUp.input.amount`;

    expect((await check(text, { disturb: (on) => on({ to: 'bank' }).drop() })).message).toContain(
      '0 == 6 is false',
    );
    await expect(await check(text)).toHold();
  });

  test('proves nothing with no input', async () => {
    expect((await check(`${charged('amount')} > 0`, { source: [] })).message).toContain('it had no input');
  });
});
