import type { Config } from 'jest';
import buildBeforeTests from '../../../../scripts/build-before-tests.cjs';
import { startRabbitMq, type RabbitMq, type RealBroker } from './real-broker';
import stopBrokers, { STARTED } from './stop-brokers';

/** What one jest worker has to itself. Workers that shared it would wait for each other's turn. */
export interface Place {
  readonly url: string;
  readonly control?: RabbitMq['control'];
}

type Start = (workers: number[], keep: <T extends RealBroker>(broker: T) => T) => Promise<Place[]>;

/** The global set-up of one project. jest runs it only if some test of that project is to run. */
export function setUp(project: string, start: Start): (config: Config) => Promise<void> {
  return async ({ maxWorkers }) => {
    if (STARTED.length === 0) buildBeforeTests();
    const workers = Array.from({ length: Number(maxWorkers) }, (_, place) => place + 1);
    try {
      const places = await start(workers, (broker) => (STARTED.push(broker), broker));
      process.env[`REHEARSAL_TEST_PLACES_${project}`] = JSON.stringify(places);
    } catch (error) {
      // jest runs no teardown after a set-up that failed.
      await stopBrokers();
      throw error;
    }
  };
}

export function virtualHostsOn(version: 3 | 4): Start {
  return async (workers, keep) => {
    const hosts = workers.map((worker) => `worker-${worker}`);
    const { url, control } = keep(await startRabbitMq(version, hosts));
    return hosts.map((host) => ({ url: `${url}/${host}`, control }));
  };
}
