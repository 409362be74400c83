import type { Library } from './driver';

/** Settings by the Java client's names, with librdkafka's `sasl.username` and `sasl.password`. */
export type Settings = Readonly<Record<string, string | number | boolean>>;
export type Kind = 'producer' | 'consumer' | 'admin';

const DEFAULTS: Record<Kind, Settings> = {
  // Each `send` ends in a flush, so it makes one batch for each partition.
  producer: { 'linger.ms': 1000, 'batch.size': 200_000 },
  consumer: {
    'auto.offset.reset': 'earliest',
    'enable.auto.commit': false,
    'isolation.level': 'read_committed',
    'fetch.max.wait.ms': 50,
    'heartbeat.interval.ms': 200,
    'session.timeout.ms': 10_000,
  },
  admin: {},
};

export function configFor(
  library: Library,
  kind: Kind,
  url: string,
  settings: Settings,
): Record<string, string> {
  const config: Record<string, unknown> = {
    'bootstrap.servers': url.replace(/^\w+:\/\/(.*@)?/, ''),
    'enable.metrics.push': false,
    'retry.backoff.ms': 10,
    'reconnect.backoff.ms': 10,
    ...DEFAULTS[kind],
    ...settings,
  };
  const take = (name: string): unknown => {
    const value = config[name];
    delete config[name];
    return value;
  };
  // In the consumer protocol, the broker chooses these.
  if (config['group.protocol'] === 'consumer') ['heartbeat.interval.ms', 'session.timeout.ms'].forEach(take);
  if (library === 'librdkafka' && kind === 'consumer') {
    config['fetch.wait.max.ms'] = take('fetch.max.wait.ms');
    config['fetch.error.backoff.ms'] = 10;
  }
  if (library === 'librdkafka' && kind === 'admin') config['allow.auto.create.topics'] = false;
  if (library === 'java' && config['sasl.mechanism']) {
    const module = config['sasl.mechanism'] === 'PLAIN' ? 'plain.Plain' : 'scram.Scram';
    const login = `username="${take('sasl.username')}" password="${take('sasl.password')}"`;
    config['sasl.jaas.config'] = `org.apache.kafka.common.security.${module}LoginModule required ${login};`;
  }
  return Object.fromEntries(Object.entries(config).map(([name, value]) => [name, String(value)]));
}
