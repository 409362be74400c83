import { Broker, type BrokerOptions } from 'choreo-rehearsal';
import { PATIENCE } from '../clients/clients';
import { useLibraries } from '../clients/use-libraries';
import { KAFKA, unique } from './cluster';
import { untilAllBrokersKnow } from './kcat';

export const ROUTES = ['the tap', 'the embedded broker'] as const;
export type Route = (typeof ROUTES)[number];

/** It takes no turn, so that the suite's workers can share the cluster. */
export function brokerOn(route: Route, url = KAFKA.url, options: BrokerOptions = {}): Broker {
  if (route === 'the embedded broker') return new Broker({ protocol: 'kafka', timeout: PATIENCE });
  return new Broker(url, { isolate: false, timeout: PATIENCE, ...options });
}

export async function settle(broker: Broker): Promise<void> {
  await broker.trace.settled({ timeout: PATIENCE });
  broker.verify();
}

/** Gives each test of a file the libraries, and a `Broker` that outlives their clients. */
export function useStage() {
  let broker: Broker | undefined;
  const libraries = useLibraries(() => broker?.stop());

  /** Starts the `Broker`, and makes a topic on what is behind it. */
  async function open(route: Route, { partitions = 1, config = {}, made = brokerOn(route) } = {}) {
    broker = await made.start();
    const topic = unique('orders');
    const isReal = route === 'the tap';
    await using admin = await libraries.kafkajs.admin(isReal ? KAFKA.url : broker.url);
    await admin.createTopic(topic, partitions, config);
    if (isReal) await untilAllBrokersKnow(topic, partitions);
    return { broker, topic };
  }
  return { libraries, open };
}
