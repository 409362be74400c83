import type { Started } from './start-brokers';

export default async function stopBrokers(): Promise<void> {
  await Promise.all((globalThis as Started).realBrokers?.map((broker) => broker.kill()) ?? []);
}
