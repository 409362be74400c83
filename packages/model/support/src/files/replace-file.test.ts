import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { replaceFile } from './replace-file';

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(path.join(tmpdir(), 'replace-file-'));
});
afterEach(() => rmSync(folder, { recursive: true }));

test('of several writes at once, one is left whole', async () => {
  const file = path.join(folder, 'result.json');
  const texts = ['a'.repeat(1000), 'bb', 'c'];
  await Promise.all(texts.map((text) => replaceFile(file, text)));
  expect(texts).toContain(readFileSync(file, 'utf8'));
});

test('a write that fails names the file and leaves no draft', async () => {
  const file = path.join(folder, 'taken');
  mkdirSync(file);
  await expect(replaceFile(file, 'text')).rejects.toThrow(`${file}: cannot be written`);
  expect(readdirSync(folder)).toEqual(['taken']);
});
