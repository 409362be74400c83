import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { entryFile } from '@rehearsal/support';

function idle(): ChildProcess {
  return spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60_000)'], { detached: true, stdio: 'ignore' });
}

test('the watchdog that needs no shell ends those of the last line, once its input closes', async () => {
  const [released, left] = [idle(), idle()];
  try {
    const watchdog = spawn(process.execPath, [entryFile('end-processes')]);
    watchdog.stdin.end(`${released.pid}@${Date.now()}\n${left.pid}@${Date.now()}\n`);
    await Promise.all([once(left, 'exit'), once(watchdog, 'exit')]);

    expect([released.exitCode, released.signalCode]).toEqual([null, null]);
  } finally {
    for (const child of [released, left]) child.kill('SIGKILL');
  }
});
