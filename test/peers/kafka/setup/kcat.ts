import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { until } from '../clients/clients';
import { KAFKA } from './cluster';

export async function kcat(url: string, words: readonly string[], input = ''): Promise<string> {
  const running = promisify(execFile)('kcat', ['-b', new URL(url).host, ...words], { timeout: 60_000 });
  running.child.stdin!.on('error', () => {}).end(input);
  return (await running).stdout;
}

/** The brokers of a cluster learn of a change one by one, and a client may ask any of them. */
export async function untilAllBrokersKnow(topic: string, partitions: number): Promise<void> {
  const knows = async (port: number): Promise<boolean> => {
    const words = ['-L', '-J', '-t', topic, '-X', 'allow.auto.create.topics=false'];
    return (
      JSON.parse(await kcat(`kafka://127.0.0.1:${port}`, words)).topics[0].partitions.length === partitions
    );
  };
  await Promise.all(
    KAFKA.ports.PLAINTEXT.map((port) =>
      until(
        () => knows(port),
        () => `The broker at port ${port} does not give ${topic} ${partitions} partitions.`,
      ),
    ),
  );
}
