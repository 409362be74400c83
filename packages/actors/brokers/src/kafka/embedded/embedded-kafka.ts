import { createServer } from 'node:net';
import { clock } from '@rehearsal/support';
import { Listener } from '@rehearsal/transport';
import type { AdapterSettings } from '../../adapter';
import type { EmbeddedBroker } from '../../mqtt/embedded-broker';
import { clusterServices } from './cluster-services';
import { configServices } from './config-services';
import { Connection } from './connection';
import { consumerGroupServices } from './consumer-group-services';
import { fetchServices } from './fetch-services';
import { groupServices } from './group-services';
import { Groups } from './groups';
import { offsetServices } from './offset-services';
import { produceService } from './produce-service';
import type { Service, Surroundings } from './service';
import { topicServices } from './topic-services';
import { Topics } from './topics';
import { transactionServices } from './transaction-services';
import { Transactions } from './transactions';

/** Kafka's default for `socket.request.max.bytes`. */
const MAX_REQUEST_BYTES = 100 * 2 ** 20;

/** Starts one node of Kafka, in memory, on loopback. Only taps and our own client connect to it. */
export async function startEmbeddedKafka(
  noteProblem: (problem: string) => void,
  settings: Pick<AdapterSettings, 'maxBodyBytes'>,
): Promise<EmbeddedBroker> {
  const timers = new Set<() => void>();
  let isClosed = false;
  const surroundings: Surroundings = {
    maxBytes: Math.max(MAX_REQUEST_BYTES, settings.maxBodyBytes),
    noteProblem,
    after(delay, action) {
      if (isClosed) return () => {};
      const stop = clock.after(delay, () => timers.delete(cancel) && action(), { keepAlive: false });
      const cancel = (): void => {
        timers.delete(cancel);
        stop();
      };
      timers.add(cancel);
      return cancel;
    },
  };

  const services = new Map<number, Service>();
  const server = createServer({ noDelay: true }, (socket) => new Connection(socket, services, surroundings));
  const listener = await Listener.open(server, 'The embedded Kafka');
  const url = new URL(`kafka://${listener.localAuthority}`);
  const topics = new Topics();
  const groups = new Groups(topics, surroundings);
  const transactions = new Transactions(surroundings);
  for (const service of [
    ...clusterServices(url, topics, services, surroundings),
    ...topicServices(topics),
    ...configServices(topics, surroundings),
    produceService(topics, transactions, surroundings),
    ...fetchServices(topics, surroundings),
    ...groupServices(groups),
    ...consumerGroupServices(groups),
    ...offsetServices(topics, groups, transactions),
    ...transactionServices(topics, groups, transactions),
  ])
    services.set(service.api.key, service);

  return {
    url,
    close() {
      isClosed = true;
      for (const cancel of timers) cancel();
      return listener.close();
    },
  };
}
