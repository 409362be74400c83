import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { startMosquitto, startRabbitMq, type RealBroker } from './real-broker';

export interface Started {
  realBrokers?: RealBroker[];
}

export default async function startBrokers(): Promise<void> {
  execFileSync(process.execPath, [path.join(__dirname, '../../../../scripts/build.mjs')], {
    stdio: 'inherit',
  });
  const mosquitto = await startMosquitto();
  const rabbitMq = await startRabbitMq().catch(async (error: unknown) => {
    await mosquitto.kill();
    throw error;
  });
  (globalThis as Started).realBrokers = [mosquitto, rabbitMq];
  process.env.REHEARSAL_TEST_MOSQUITTO = mosquitto.url;
  process.env.REHEARSAL_TEST_RABBITMQ = rabbitMq.url;
}
