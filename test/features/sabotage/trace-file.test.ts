import { readFileSync, writeFileSync } from 'node:fs';
import { RSMock, Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { rehearsal } from '../cli/rehearsal';
import { useFolder } from '../storage/support';

const at = useFolder();
const RULES =
  'version: 1\nrules:\n  - name: nothing ships unpaid\n    precedes: [{ operation: pay }, { operation: ship }]\n';

/** The file of a correct order, after `damage` to its lines. */
async function stored(damage: (lines: string[]) => string[] = (lines) => lines): Promise<string> {
  const order = ['pay', 'ship', 'refund'].map((operation) => ({ from: 'shop', to: 'partner', operation }));
  await Trace.from(order).save(at('t.jsonl'));
  writeFileSync(at('t.jsonl'), damage(readFileSync(at('t.jsonl'), 'utf8').split(/(?<=\n)/)).join(''));
  return at('t.jsonl');
}

async function check(file: string): Promise<{ code: number | null; output: string }> {
  writeFileSync(at('rules.yaml'), RULES);
  const { code, stdout, stderr } = await rehearsal(['check', file, '--rules', at('rules.yaml')]);
  return { code, output: stdout + stderr };
}

test('a whole file passes', async () => {
  expect(await check(await stored())).toMatchObject({ code: 0 });
});

test.each<[string, (lines: string[]) => string[], RegExp]>([
  ['is empty', () => [], /not a trace file: it is empty/],
  ['ends in its header', ([header = '']) => [header.slice(0, 20)], /t\.jsonl:1: not a trace file/],
  ['has only its header', (lines) => lines.slice(0, 1), /cut off|no messages/],
  ['has no messages', (lines) => lines.toSpliced(1, 3), /vacuous|no messages/],
  ['ends between two messages', (lines) => lines.slice(0, 3), /cut off/],
  ['ends in a message', (lines) => [...lines.slice(0, 3), '{"id":3,"ki'], /cut off/],
  [
    'is broken in the middle',
    (lines) => lines.with(2, '\0\0\0\n'),
    /t\.jsonl:3: this line is not a JSON object/,
  ],
  [
    'has a broken last message',
    (lines) => lines.with(3, '{"id":3,"ki\n'),
    /t\.jsonl:4: this line is not a JSON object/,
  ],
  ['is two files joined', (lines) => [...lines, ...lines], /there is more after the end of the trace/],
])('a file that %s does not', async (_, damage, reason) => {
  const { code, output } = await check(await stored(damage));

  expect(output).toMatch(reason);
  expect(code).not.toBe(0);
});

test('a misspelt file is named, with the near name', async () => {
  await stored();
  await expect(Trace.load(at('t.jsnl'))).rejects.toThrow('no such file. Did you mean "t.jsonl"?');
});

test('a cut-off file stays so when it is saved again', async () => {
  await (await Trace.load(await stored((lines) => lines.slice(0, 3)))).save(at('again.jsonl'));

  expect((await check(at('again.jsonl'))).output).toContain('cut off');
});

test('a cut-off file cannot show that a message is absent', async () => {
  const whole = await Trace.load(await stored());
  const cut = await Trace.load(await stored((lines) => lines.slice(0, 3)));

  expect(whole).not.toHaveMessage({ from: 'partner', operation: 'pay' });
  expect(() => expect(cut).not.toHaveMessage({ from: 'partner', operation: 'pay' })).toThrow('cut off');
});

test('a recording without replies cannot be replayed', async () => {
  const mock = new RSMock('partner', { fallback: { replay: await stored() } });

  await expect(mock.start()).rejects.toThrow('The trace to replay has no replies in it.');
});
