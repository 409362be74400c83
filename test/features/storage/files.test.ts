import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { Trace, writeReport } from 'choreo-rehearsal';
import { ORDERS_API, ORDERS_WSDL, rehearsal, ROOT, serving } from '../cli/rehearsal';
import { useFolder } from './support';

const SAVE = path.join(__dirname, 'fixtures/save.js');
const run = promisify(execFile);
const at = useFolder();

const traceOf = (operation: string, length = 1): Trace =>
  Trace.from(Array.from({ length }, () => ({ operation })));

async function operationsIn(file: string): Promise<(string | undefined)[]> {
  return (await Trace.load(file)).messages.map(({ operation }) => operation);
}

async function stuckSaving(file: string): Promise<ChildProcess> {
  const child = spawn(process.execPath, [SAVE, file, '100', '100000', 'hang']);
  await once(child.stdout, 'data');
  return child;
}

async function kill(child: ChildProcess): Promise<void> {
  child.kill('SIGKILL');
  await once(child, 'exit');
}

test('a trace that is larger than the heap is saved and loaded', async () => {
  const small = '--max-old-space-size=80';
  await run(process.execPath, [small, SAVE, at('t.jsonl'), '100', '1200000']);
  const load = `require('choreo-rehearsal').Trace.load(process.argv[1]).then(({ length, messages, truncated }) =>
    console.log(length, truncated, messages.at(-1).body.value.text.length))`;

  const { stdout } = await run(process.execPath, [small, '-e', load, at('t.jsonl')], { cwd: ROOT });
  expect(stdout).toBe('100 false 1200000\n');
});

test('a full disk leaves the earlier file, and no draft', async () => {
  await traceOf('earlier').save(at('t.jsonl'));

  const limited = [
    '-c',
    'ulimit -f 100; exec "$@"',
    'sh',
    process.execPath,
    SAVE,
    at('t.jsonl'),
    '10',
    '120000',
  ];
  expect((await run('sh', limited)).stderr).toContain(`${at('t.jsonl')}: cannot be written`);
  expect(await operationsIn(at('t.jsonl'))).toEqual(['earlier']);
  expect(fs.readdirSync(at())).toEqual(['t.jsonl']);
});

test('of two saves at once, one is left whole', async () => {
  await Promise.all([traceOf('a', 6000).save(at('t.jsonl')), traceOf('bbb', 4000).save(at('t.jsonl'))]);

  expect([Array(6000).fill('a'), Array(4000).fill('bbb')]).toContainEqual(await operationsIn(at('t.jsonl')));
});

test('a killed save leaves the earlier file, and the next save sweeps only its draft', async () => {
  await traceOf('earlier').save(at('t.jsonl'));
  const child = await stuckSaving(at('t.jsonl'));
  try {
    await traceOf('other').save(at('u.jsonl'));
    expect(fs.readdirSync(at())).toHaveLength(3);
  } finally {
    await kill(child);
  }
  const ofAnotherMachine = `.rehearsal-draft-${'0'.repeat(12)}-${child.pid}-${'0'.repeat(12)}`;
  for (const name of [ofAnotherMachine, 't.jsonl.tmp']) fs.writeFileSync(at(name), '');

  await traceOf('other').save(at('u.jsonl'));
  expect(fs.readdirSync(at())).toEqual([ofAnotherMachine, 't.jsonl', 't.jsonl.tmp', 'u.jsonl']);
  expect(await operationsIn(at('t.jsonl'))).toEqual(['earlier']);
});

describe.each<[string, string, (file: string) => Promise<unknown>]>([
  ['a trace', 'jsonl', (file) => traceOf('new').save(file)],
  ['a report', 'html', (file) => writeReport(file, { traces: { one: traceOf('new') } })],
  ['types', 'ts', (file) => rehearsal(['types', ORDERS_WSDL, '--out', file])],
])('%s', (_, ending, save) => {
  test('is written through a link, and keeps the mode of the file', async () => {
    const [link, real] = [at(`link.${ending}`), at('kept/real')];
    fs.symlinkSync('kept/real', link);
    await save(link);
    fs.writeFileSync(real, '');
    fs.chmodSync(real, 0o660);
    using earlier = { fd: fs.openSync(real, 'r'), [Symbol.dispose]: (): void => fs.closeSync(earlier.fd) };

    await save(link);
    expect(fs.lstatSync(link).isSymbolicLink()).toBe(true);
    expect(fs.statSync(real).mode & 0o777).toBe(0o660);
    expect(fs.statSync(real).size).toBeGreaterThan(0);
    // Whoever was reading the earlier file sees none of the new one.
    expect(fs.fstatSync(earlier.fd).size).toBe(0);
  });
});

test('a named pipe is written to, and stays a pipe', async () => {
  await run('mkfifo', [at('pipe')]);
  const [{ stdout }] = await Promise.all([run('cat', [at('pipe')]), traceOf('new').save(at('pipe'))]);

  expect(stdout).toMatch(/"operation":"new".*\n\{"end":true\}\n$/);
  expect(fs.statSync(at('pipe')).isFIFO()).toBe(true);
});

test.each([undefined, '', 'folder/'])('%j is refused as a path', async (file) => {
  await expect(traceOf('new').save(file as string)).rejects.toThrow('Give the path of the file to write');
});

describe('/dev/stdout', () => {
  test('gets the file and nothing else', async () => {
    const [plain, named] = await Promise.all([
      rehearsal(['types', ORDERS_WSDL]),
      rehearsal(['types', ORDERS_WSDL, '--out', '/dev/stdout']),
    ]);
    expect(named).toMatchObject({ code: 0, stdout: plain.stdout });
  });

  test('is added to a log that the shell appends to', async () => {
    fs.writeFileSync(at('log'), 'before\n');
    await run('sh', ['-c', '"$@" >> "$0"', at('log'), process.execPath, SAVE, '/dev/stdout', '1', '12']);

    expect(fs.readFileSync(at('log'), 'utf8')).toMatch(/^before\n\{"format".*\{"end":true\}\n$/s);
  });
});

describe('a recorder that is killed', () => {
  test('before any message leaves the earlier recording, and no draft', async () => {
    await traceOf('earlier').save(at('t.jsonl'));
    await (await serving('mock', ORDERS_API, '--out', at('t.jsonl'))).stop('SIGKILL');

    expect(await operationsIn(at('t.jsonl'))).toEqual(['earlier']);
    expect(fs.readdirSync(at())).toEqual(['t.jsonl']);
  });

  test('later leaves what it saw, marked as cut off', async () => {
    await traceOf('earlier').save(at('t.jsonl'));
    const mock = await serving('mock', ORDERS_API, '--out', at('t.jsonl'));
    await fetch(`${mock.url}/seen`);
    await mock.stop('SIGKILL');

    const trace = await Trace.load(at('t.jsonl'));
    expect([trace.messages[0]?.url, trace.truncated]).toEqual(['/seen', true]);
  });
});

test('a recorder that is stopped before any message keeps the earlier recording, and says so', async () => {
  await traceOf('earlier').save(at('t.jsonl'));
  const { stderr } = await (await serving('mock', ORDERS_API, '--out', at('t.jsonl'))).stop('SIGINT');

  expect(await operationsIn(at('t.jsonl'))).toEqual(['earlier']);
  expect(stderr).toContain(`No message passed, so ${at('t.jsonl')} is left as it was.`);
});

test.each(['SIGINT', 'SIGHUP'] as const)(
  'a recorder that gets %s hides a value that only a later message showed to be a secret',
  async (signal) => {
    const mock = await serving('mock', ORDERS_API, '--out', at('t.jsonl'));
    await fetch(`${mock.url}/seen?note=q7Zk41xPa9Lm`);
    await fetch(`${mock.url}/seen?password=q7Zk41xPa9Lm`);
    await mock.stop(signal);

    expect(await Trace.load(at('t.jsonl'))).toMatchObject({ length: 4, truncated: false });
    expect(fs.readFileSync(at('t.jsonl'), 'utf8')).not.toContain('q7Zk41xPa9Lm');
  },
);

test('the folder of a killed reporter is swept by the next run, and that of a living one is not', async () => {
  const program = `const Reporter = require('choreo-rehearsal/reporter');
    new (Reporter.default ?? Reporter)({ rootDir: '.' }).onRunStart();
    console.log('started');
    process.stdin.resume();`;
  const startRun = async (): Promise<ChildProcess> => {
    const child = spawn(process.execPath, ['-e', program], {
      cwd: ROOT,
      env: { ...process.env, TMPDIR: at() },
    });
    await once(child.stdout, 'data');
    return child;
  };
  const [killed, living] = await Promise.all([startRun(), startRun()]);
  await kill(killed);
  const next = await startRun();

  const owners = fs.readdirSync(at()).map((name) => Number(name.split('-')[3]));
  await Promise.all([living, next].map(kill));
  expect(new Set(owners)).toEqual(new Set([living.pid, next.pid]));
});
