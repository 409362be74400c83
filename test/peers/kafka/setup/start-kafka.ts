import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { freePort, LocalProcess } from '@rehearsal/deployers';
import { java, QUICK_START } from './installation';

const LOGIN = { username: 'tester', password: 'tester-secret' };
const SCRAM = ['SCRAM-SHA-256', 'SCRAM-SHA-512'];
const LISTENERS = ['PLAINTEXT', 'SSL', 'SASL_PLAINTEXT', 'SASL_SSL'] as const;

export type Listener = (typeof LISTENERS)[number];

export interface KafkaCluster {
  /** The first broker's plain listener, as `kafka://127.0.0.1:port`. */
  readonly url: string;
  /** Each broker's port, for each listener. With `secure: false` there is only PLAINTEXT. */
  readonly ports: Readonly<Record<Listener, readonly number[]>>;
  /** The brokers' certificate, which signs itself. */
  readonly caFile: string;
  /** For PLAIN, SCRAM-SHA-256 and SCRAM-SHA-512. */
  readonly login: typeof LOGIN;
}

export interface RunningKafka extends KafkaCluster, AsyncDisposable {
  /** Ends it as a crash would, and removes its data. */
  kill(): Promise<void>;
}

export interface KafkaOptions {
  /** Default: 1. */
  readonly brokers?: number;
  /** Adds the listeners for TLS and SASL. */
  readonly secure?: boolean;
  /** Replaces the flags that favour a quick start over throughput. */
  readonly jvmFlags?: readonly string[];
  readonly settings?: Readonly<Record<string, string | number>>;
}

const SMALL_AND_QUICK = {
  'offsets.topic.num.partitions': 2,
  'offsets.topic.replication.factor': 1,
  'transaction.state.log.num.partitions': 2,
  'transaction.state.log.replication.factor': 1,
  'transaction.state.log.min.isr': 1,
  'group.initial.rebalance.delay.ms': 0,
  'group.min.session.timeout.ms': 100,
  'group.consumer.heartbeat.interval.ms': 200,
  'group.consumer.min.heartbeat.interval.ms': 100,
  'group.coordinator.append.linger.ms': 0,
  'controller.quorum.append.linger.ms': 0,
  'log.cleaner.dedupe.buffer.size': 4 << 20,
  'log.index.size.max.bytes': 64 << 10,
  'log.retention.ms': -1,
  'num.network.threads': 1,
  'num.io.threads': 4,
};

function secureSettings(folder: string): Record<string, string> {
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=kafka';
  const rest = '-addext subjectAltName=DNS:localhost,IP:127.0.0.1 -keyout key.pem -out ca.pem';
  execFileSync('openssl', `${request} ${rest}`.split(' '), { cwd: folder, stdio: 'pipe' });
  const pems = ['key.pem', 'ca.pem'].map((name) => readFileSync(path.join(folder, name)));
  writeFileSync(path.join(folder, 'keystore.pem'), Buffer.concat(pems));

  const { username, password } = LOGIN;
  const modules = [
    ['PLAIN', `plain.PlainLoginModule required user_${username}="${password}"`],
    ...SCRAM.map((mechanism) => [mechanism, 'scram.ScramLoginModule required']),
  ];
  const logins = ['SASL_PLAINTEXT', 'SASL_SSL'].flatMap((listener) =>
    modules.map(([mechanism, module]) => [
      `listener.name.${listener}.${mechanism}.sasl.jaas.config`.toLowerCase(),
      `org.apache.kafka.common.security.${module};`,
    ]),
  );
  return {
    'ssl.keystore.type': 'PEM',
    'ssl.keystore.location': 'keystore.pem',
    'sasl.enabled.mechanisms': ['PLAIN', ...SCRAM].join(),
    'scram.logins': SCRAM.map((mechanism) => `${mechanism}=[name=${username},password=${password}]`).join(
      ' ',
    ),
    ...Object.fromEntries(logins),
  };
}

/** Starts Apache Kafka on loopback, with its data in a folder of its own. The first broker is the controller too. */
export async function startKafka(options: KafkaOptions = {}): Promise<RunningKafka> {
  const { brokers = 1, secure = false, jvmFlags = QUICK_START, settings } = options;
  const command = java('Cluster', ['-Xms256m', '-Xmx1g', ...jvmFlags]);
  const folder = mkdtempSync(path.join(tmpdir(), 'kafka-'));
  const controller = `127.0.0.1:${await freePort()}`;
  const shared = { ...SMALL_AND_QUICK, ...(secure && secureSettings(folder)), ...settings };
  const ports: Record<Listener, number[]> = { PLAINTEXT: [], SSL: [], SASL_PLAINTEXT: [], SASL_SSL: [] };

  for (let node = 1; node <= brokers; node++) {
    const listeners = node === 1 ? [`CONTROLLER://${controller}`] : [];
    for (const name of secure ? LISTENERS : LISTENERS.slice(0, 1)) {
      ports[name].push(await freePort());
      listeners.push(`${name}://127.0.0.1:${ports[name].at(-1)}`);
    }
    const properties = Object.entries({
      'node.id': node,
      'process.roles': node === 1 ? 'broker,controller' : 'broker',
      'controller.quorum.voters': `1@${controller}`,
      'controller.listener.names': 'CONTROLLER',
      'listener.security.protocol.map': [
        'CONTROLLER:PLAINTEXT',
        ...LISTENERS.map((name) => `${name}:${name}`),
      ],
      listeners,
      'log.dirs': `data-${node}`,
      ...shared,
    });
    writeFileSync(
      path.join(folder, `${node}.properties`),
      properties.map((pair) => pair.join('=')).join('\n'),
    );
    command.push(`${node}.properties`);
  }

  const ready = { output: 'The cluster is ready.' };
  const kafka = new LocalProcess({ name: 'Kafka', command, cwd: folder, ready, readyTimeout: 180_000 });
  const kill = async (): Promise<void> => {
    await kafka.kill();
    rmSync(folder, { recursive: true, force: true });
  };
  await kafka.start().catch(async (error: unknown) => {
    await kill();
    throw error;
  });
  const url = `kafka://127.0.0.1:${ports.PLAINTEXT[0]}`;
  return { url, ports, caFile: path.join(folder, 'ca.pem'), login: LOGIN, kill, [Symbol.asyncDispose]: kill };
}
