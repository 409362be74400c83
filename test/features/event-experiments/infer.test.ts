import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { runJest } from '../../support/run-jest';
import { rehearsal, ROOT } from '../cli/rehearsal';
import { KITCHEN_DESCRIPTOR } from './kitchen';

test('relations are inferred for an event that a role receives, and the written test passes', async () => {
  mkdirSync(path.join(ROOT, '.rehearsal'), { recursive: true });
  const folder = mkdtempSync(path.join(ROOT, '.rehearsal/infer-'));
  const out = path.join(folder, 'inferred.test.js');
  try {
    const ended = await rehearsal([
      ...['infer', KITCHEN_DESCRIPTOR, 'takeOrder', '--transform', 'shift:portions,1', '--quiet-for', '0'],
      ...['--cases', '400', '--faulty-cases', '20', '--generations', '8', '--population', '100'],
      ...['--pairs', path.join(folder, 'pairs.jsonl'), '--out', out],
    ]);

    expect(ended).toMatchObject({ code: 0 });
    expect(readFileSync(out, 'utf8')).toMatch(/formula\(.*serve\.grams/);
    expect([...new Set((await runJest(folder)).map(({ status }) => status))]).toEqual(['passed']);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}, 180_000);
