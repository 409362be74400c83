import { workerData } from 'node:worker_threads';
import { clock } from '@rehearsal/support';
import type { Renewal } from './kafka/estate/line';
import { OwnTopic } from './kafka/estate/own-topic';
import { Cluster } from './kafka/own/cluster';
import { dial, parseBrokerUrl } from './schemes';

/** Renews a run's ticket until the thread is ended. It is for the run's own connection to report failures. */
async function renew({ url, tls, timeout, ticket, every }: Renewal): Promise<void> {
  const cluster = new Cluster({ timeout, dial: (broker) => dial(broker, tls) });
  const topic = new OwnTopic(cluster, 'rehearsal.turns');
  for (let isConnected = false; ;) {
    await clock.sleep(every);
    try {
      if (!isConnected) await cluster.connect(parseBrokerUrl(url), () => {});
      await topic.append(ticket, () => '');
      isConnected = true;
    } catch {
      isConnected = false;
    }
  }
}

void renew(workerData as Renewal);
