import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { RabbitMq } from './real-broker';

/**
 * Runs a command such as `set_policy` or `list_queues` on this worker's virtual host, and gives what it prints, without
 * banners and table headers. Each call starts an Erlang machine, which takes about a second.
 */
export async function rabbitmqctl(command: string, ...args: string[]): Promise<string> {
  const control = JSON.parse(process.env.REHEARSAL_TEST_RABBITMQCTL ?? 'null') as RabbitMq['control'] | null;
  if (!control) throw new Error('RabbitMQ is not running. Run these tests with: npm run test:brokers');
  const virtualHost = new URL(process.env.REHEARSAL_TEST_BROKER!).pathname.slice(1);
  const { stdout } = await promisify(execFile)(
    control.program,
    [command, '--silent', '--vhost', virtualHost, ...args],
    { env: { ...process.env, ...control.env }, timeout: 90_000 },
  );
  return stdout;
}
