import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { rehearsal, type Ended } from '../cli/rehearsal';

const text = readFileSync(path.join(__dirname, 'fixtures/pairs-1.jsonl'), 'utf8');
const folder = mkdtempSync(path.join(tmpdir(), 'pairs-'));
const file = path.join(folder, 'pairs.jsonl');

function search(content: string): Promise<Ended> {
  writeFileSync(file, content);
  return rehearsal([
    'infer',
    file,
    '--generations',
    '5',
    '--population',
    '100',
    '--out',
    `${file}.js`,
    '--force',
  ]);
}

afterAll(() => rmSync(folder, { recursive: true, force: true }));

test('pairs of version 1 open', async () => {
  const { code, stdout } = await search(text);

  expect(stdout).toContain('shop -> post POST /postage: duplicate');
  expect(readFileSync(`${file}.js`, 'utf8')).toContain("followUp: shift('body.price', 1)");
  expect(code).toBe(0);
});

const [header = '', first = ''] = text.split('\n');
const opposite = first.replace('"correct":true', '"correct":false,"mutant":"any","changed":[]');

test.each([
  [text.replace('"version":1', '"version":2'), ':1: this file has format version 2'],
  [[header, first, opposite].join('\n'), ':3: it has the same numbers as line 2'],
  [
    [header, first.replace(/"total":\d+/, '"total":null')].join('\n'),
    ':2: source.output.total must be a finite number',
  ],
])('bad file %# is refused, with its line', async (content, message) => {
  expect(await search(content)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message) as string,
  });
});
