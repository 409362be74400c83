import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** Runs `work` in a process that has a started `broker`, and resolves to what kills that process. */
export async function startDoomedRun(work: string): Promise<() => Promise<unknown>> {
  const script = `(async () => {
    const broker = await new (require('choreo-rehearsal').Broker)(process.env.REHEARSAL_TEST_BROKER, { timeout: 30000 }).start();
    ${work}
    await broker.trace.settled({ timeout: 30000 });
    console.log('ready');
  })();`;
  const child = spawn(process.execPath, ['-e', script], {
    env: process.env,
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: 100_000,
  });
  const exited = once(child, 'exit');
  await Promise.race([
    once(child.stdout, 'data'),
    exited.then(() => Promise.reject(new Error('The run failed.'))),
  ]);
  return () => (child.kill('SIGKILL'), exited);
}
