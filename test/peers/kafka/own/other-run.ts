import { spawn } from 'node:child_process';
import { once } from 'node:events';

export interface OtherRun extends AsyncDisposable {
  /** Resolves to what it prints next. */
  said(): Promise<string>;
  signal(name: NodeJS.Signals): void;
  kill(): Promise<void>;
}

/** Runs `work` in a process that has a started `broker`, and `kafka`, a service's kafkajs. Resolves when that is done. */
export async function startOtherRun(url: string, work = ''): Promise<OtherRun> {
  const script = `(async () => {
    const broker = await new (require('choreo-rehearsal').Broker)(process.argv[1], { timeout: 30000 }).start();
    const brokers = [new URL(await broker.urlFor('shop')).host];
    const kafka = new (require('kafkajs').Kafka)({ brokers, logLevel: 0 });
    ${work}
    console.log('ready');
  })();`;
  const child = spawn(process.execPath, ['-e', script, url], {
    env: process.env,
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: 100_000,
    killSignal: 'SIGKILL',
  });
  const exited = once(child, 'exit');
  const failed = async (): Promise<never> =>
    exited.then(() => Promise.reject(new Error('The run has ended.')));
  const said = async (): Promise<string> =>
    String(await Promise.race([once(child.stdout, 'data'), failed()]));
  const kill = async (): Promise<void> => void (child.kill('SIGKILL'), await exited);
  await said();
  return { said, kill, signal: (name) => void child.kill(name), [Symbol.asyncDispose]: kill };
}
