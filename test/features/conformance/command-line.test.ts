import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { choreography, definitions, flows, save, task, traceOf } from './support/bpmn';

function rehearsal(...args: string[]): { status: number | null; stdout: string; stderr: string } {
  return spawnSync(process.execPath, [path.join(__dirname, '../../../dist/rehearsal.js'), ...args], {
    encoding: 'utf8',
  });
}

const model = save(
  definitions(choreography(task('order', 'A<>B'), task('ship', 'C>D'), flows('order ship'))),
  'model.xml',
);

async function stored(messages: string): Promise<string> {
  const file = save('');
  await traceOf(messages).save(file);
  return file;
}

test('check passes a conforming trace, with names mapped, but not once the file is cut off', async () => {
  const trace = await stored('shop>B buy, B>shop buy response, C>D ship, x>y other');
  const options = ['--model', model, '--role', 'A=shop', '--operation', 'order=buy', '--coverage'];
  const whole = rehearsal('check', trace, ...options);
  const cut = rehearsal('check', save(readFileSync(trace, 'utf8').replace(/"other"[^]*/, '')), ...options);

  expect(whole.stdout).toMatch(/3 messages in 1 conversation; 1 ignored[^]*Reached 2 of 2 tasks/);
  expect(cut.stdout).toContain('The trace file was cut off');
  expect([whole.status, cut.status]).toEqual([0, 1]);
});

test('check exits with 1 on a deviation, and gives it as JSON', async () => {
  const { status, stdout } = rehearsal('check', await stored('C>D ship'), '--model', model, '--json');

  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    passed: false,
    model: {
      verdict: 'deviates',
      failures: [{ blame: 'C', message: { id: 1 }, allowed: [{ operation: 'order' }] }],
    },
  });
});

test('check exits with 2 when there is nothing to check against', async () => {
  const { status, stderr } = rehearsal('check', await stored('C>D ship'));
  expect([status, stderr]).toEqual([2, expect.stringContaining('--model')]);
});

test.each([
  [['--model', model, '--allow-vacuous'], '--allow-vacuous needs --rules.'],
  [['--rules', 'unread.yaml', '--coverage'], '--coverage needs --model.'],
])('check refuses a flag that would do nothing: %#', async (words, message) => {
  const { status, stderr } = rehearsal('check', await stored('C>D ship'), ...words);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test('describe lists participants, interactions and problems', () => {
  expect(rehearsal('describe', model).stdout).toMatch(
    /Participants: A, B, C, D, M[^]*A <-> B: order\n {2}C -> D: ship[^]*line 4: C starts "ship"/,
  );
});
