import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { clock, entryFile } from '@rehearsal/support';
import { freePort } from '../free-port';
import { LocalProcess, type LocalProcessOptions } from './local-process';
import { probe } from './readiness';

const IDLE = 'setInterval(() => {}, 1000);';
/** Prints its own id, a child's, and that of a child in a session of its own. */
const FAMILY = `
  const start = (detached) => require('child_process').spawn('sleep', ['120'], { detached, stdio: 'ignore' }).pid;
  console.log('family', process.pid, start(false), start(true)); ${IDLE}`;

const started: LocalProcess[] = [];
afterEach(() => Promise.all(started.splice(0).map((child) => child.kill())));

function script(source: string, options: Partial<LocalProcessOptions> = {}): LocalProcess {
  const child = new LocalProcess({ name: 'The bank', command: [process.execPath, '-e', source], ...options });
  started.push(child);
  return child;
}

function living(line: string): string[] {
  const pids = line.match(/\d+/g)!;
  return pids.filter((pid) =>
    /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid]).stdout.toString()),
  );
}

test('passes arguments and environment as text, and keeps timed output', async () => {
  const command = [
    process.execPath,
    '-e',
    `console.error(process.argv[1], process.env.WORD); ${IDLE}`,
    '$HOME;',
  ];
  const child = script('', { command, env: { WORD: 'a b' }, ready: { output: /a b/ } });
  const before = clock.now();
  await child.start();
  expect(child.output).toEqual([{ stream: 'stderr', text: '$HOME; a b', time: expect.any(Number) }]);
  expect(child.output[0]!.time).toBeGreaterThan(before);
});

test('is killed and started again on the same port, without a report of death', async () => {
  const port = await freePort();
  const onDeath = jest.fn();
  const source = `let asked = 0;
    require('http').createServer((_, reply) => reply.writeHead(++asked < 3 ? 503 : 200).end(console.log(asked))).listen(${port}, '127.0.0.1')`;
  const child = script(source, { ready: { url: `http://127.0.0.1:${port}/health` }, onDeath });
  await child.start();
  await child.kill();
  expect(child.output.map(({ text }) => text)).toEqual(['1', '2', '3']);
  expect(await probe({ port })).toMatch('nothing accepts');
  await child.start();
  expect(await probe({ port })).toBeUndefined();
  expect(onDeath).not.toHaveBeenCalled();
});

test('an early exit fails the start with the end of the output, redacted', async () => {
  const child = script(`console.error('no db at {"password":"hunter2"}'); process.exit(3)`, {
    ready: { port: await freePort() },
  });
  await expect(child.start()).rejects.toThrow(
    /^The bank exited with code 3 before it was ready\.\n\nThe end of its output:\n {2}no db at (?!.*hunter2)/,
  );
});

test('one that never gets ready is ended', async () => {
  const child = script(IDLE, { ready: { output: 'listening' }, readyTimeout: 50 });
  await expect(child.start()).rejects.toThrow(
    'not ready within 50 ms: it has printed no line with "listening"',
  );
  expect(child.isRunning).toBe(false);
});

test.each([
  [{ command: ['no-such-program'] }, 'there is no program "no-such-program"'],
  [{ cwd: '/no/such/folder' }, 'its working folder /no/such/folder does not exist'],
])('says why %j cannot start', async (options, reason) => {
  await expect(script(IDLE, options).start()).rejects.toThrow(reason);
});

test('reports an unasked exit, and ends what it left', async () => {
  let onDeath!: (error: Error) => void;
  const death = new Promise<Error>((resolve) => (onDeath = resolve));
  const child = script('', {
    command: ['sh', '-c', 'sleep 120 & echo child $!; wait'],
    ready: { output: 'child' },
    onDeath,
  });
  await child.start();
  process.kill(child.pid!, 'SIGKILL');
  expect((await death).message).toMatch('The bank was ended by SIGKILL, unasked.');
  expect(living(child.output[0]!.text)).toEqual([]);
});

test('lets it shut down in good order', async () => {
  const source = `process.on('SIGTERM', () => { console.log('bye'); process.exit(); }); console.log('up'); ${IDLE}`;
  const child = script(source, { ready: { output: 'up' }, stopTimeout: 30_000 });
  await child.start();
  await child.stop();
  expect(child.output.at(-1)?.text).toBe('bye');
});

test('stops by force one that ignores SIGTERM, with all its descendants', async () => {
  const child = script(`process.on('SIGTERM', () => {}); ${FAMILY}`, {
    ready: { output: 'family' },
    stopTimeout: 50,
  });
  await child.start();
  expect(living(child.output[0]!.text)).toHaveLength(3);
  await child.stop();
  expect(living(child.output[0]!.text)).toEqual([]);
});

/** Prints the id of a process that has lost its parent and has a session of its own. */
const DAEMON = `
  require('child_process').execFileSync(process.execPath, ['-e', \`
    const daemon = require('child_process').spawn('sleep', ['120'], { detached: true, stdio: 'ignore' });
    daemon.unref(); console.log('daemon ' + daemon.pid)\`], { stdio: 'inherit' }); console.log('up'); ${IDLE}`;

test("ends its own daemon and not another command's, where the system tells whose it is", async () => {
  const start = async (): Promise<[LocalProcess, string]> => {
    const child = script(DAEMON, { ready: { output: 'up' }, endsDaemons: true });
    await child.start();
    return [child, child.output[0]!.text];
  };
  const [[child, own], [, other]] = await Promise.all([start(), start()]);
  await child.stop();
  const counts = [living(own).length, living(other).length];
  for (const pid of [...living(own), ...living(other)]) process.kill(Number(pid));
  expect(counts).toEqual([process.platform === 'linux' ? 0 : 1, 1]);
});

test('leaves nothing behind when its owner is killed', async () => {
  const source = `new (require(process.argv[1]).deployers.LocalProcess)({
    name: 'family', command: [process.execPath, '-e', process.argv[2]], onOutput: (line) => console.log(line.text) }).start()`;
  const owner = spawn(process.execPath, ['-e', source, entryFile('systems'), FAMILY]);
  const line = String(await once(owner.stdout, 'data'));
  expect(living(line)).toHaveLength(3);
  owner.kill('SIGKILL');
  const deadline = clock.now() + 30_000;
  while (living(line).length > 0 && clock.now() < deadline) await clock.sleep(50);
  expect(living(line)).toEqual([]);
});
