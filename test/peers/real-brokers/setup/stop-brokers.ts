import type { RealBroker } from './real-broker';

/** Global, since jest loads each set-up and the teardown on its own. */
export const STARTED = ((globalThis as { realBrokers?: RealBroker[] }).realBrokers ??= []);

export default async function stopBrokers(): Promise<void> {
  await Promise.all(STARTED.splice(0).map((broker) => broker.kill()));
}
