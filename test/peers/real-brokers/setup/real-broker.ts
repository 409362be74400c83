import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import path from 'node:path';
import { freePort, LocalProcess, type LocalProcessOptions } from '@rehearsal/deployers';

const MOSQUITTO = '/usr/sbin/mosquitto';
// The one on the PATH would switch to the system's user, data and configuration.
const RABBITMQ = '/usr/lib/rabbitmq/bin/rabbitmq-server';

export interface RealBroker {
  readonly url: string;
  /** Ends it as a crash would, and removes its data. */
  kill(): Promise<void>;
}

function folderFor(program: string, debianPackage: string): string {
  if (!existsSync(program)) throw new Error(`${program} is missing. Install Debian's ${debianPackage}.`);
  return mkdtempSync(path.join(tmpdir(), `${debianPackage}-`));
}

async function run(url: string, folder: string, programs: LocalProcessOptions[]): Promise<RealBroker> {
  const processes = programs.map(
    (options) => new LocalProcess({ readyTimeout: 180_000, cwd: folder, ...options }),
  );
  const kill = async (): Promise<void> => {
    for (const one of processes.toReversed()) await one.kill();
    rmSync(folder, { recursive: true, force: true });
  };
  try {
    for (const one of processes) await one.start();
    return { url, kill };
  } catch (error) {
    await kill();
    throw error;
  }
}

export async function startMosquitto(tls?: { cert: string; key: string }): Promise<RealBroker> {
  const folder = folderFor(MOSQUITTO, 'mosquitto');
  const port = await freePort();
  const lines = [
    `user ${userInfo().username}`,
    'allow_anonymous true',
    'set_tcp_nodelay true',
    // By default it drops what a consumer is more than 1,000 events behind on.
    'max_queued_messages 0',
    `listener ${port} 127.0.0.1`,
    ...(tls ? ['certfile cert.pem', 'keyfile key.pem'] : []),
  ];
  writeFileSync(path.join(folder, 'mosquitto.conf'), `${lines.join('\n')}\n`);
  for (const [name, pem] of Object.entries(tls ?? {})) writeFileSync(path.join(folder, `${name}.pem`), pem);
  return run(`${tls ? 'mqtts' : 'mqtt'}://127.0.0.1:${port}`, folder, [
    { name: 'Mosquitto', command: [MOSQUITTO, '-c', 'mosquitto.conf'], ready: { port } },
  ]);
}

export async function startRabbitMq(): Promise<RealBroker> {
  const folder = folderFor(RABBITMQ, 'rabbitmq-server');
  const [port, mapperPort, clusterPort] = [await freePort(), await freePort(), await freePort()];
  const file = (name: string, content: string): string => {
    writeFileSync(path.join(folder, name), content);
    return path.join(folder, name);
  };
  const env = {
    HOME: folder,
    ERL_EPMD_ADDRESS: '127.0.0.1',
    ERL_EPMD_PORT: String(mapperPort),
    ERL_AFLAGS: '-kernel inet_dist_use_interface {127,0,0,1} -start_epmd false',
    RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS: '+S 1:1 +sbwt none +sbwtdcpu none +sbwtdio none',
    RABBITMQ_NODENAME: 'rehearsal@localhost',
    RABBITMQ_DIST_PORT: String(clusterPort),
    RABBITMQ_MNESIA_BASE: path.join(folder, 'data'),
    RABBITMQ_LOG_BASE: folder,
    RABBITMQ_CONF_ENV_FILE: file('rabbitmq-env.conf', ''),
    RABBITMQ_ENABLED_PLUGINS_FILE: file('enabled_plugins', '[].\n'),
    RABBITMQ_CONFIG_FILE: file('rabbitmq.conf', `listeners.tcp.default = 127.0.0.1:${port}\n`),
  };
  return run(`amqp://127.0.0.1:${port}`, folder, [
    // RabbitMQ would start one of its own, which outlives it.
    { name: "Erlang's port mapper", command: ['epmd'], env, ready: { port: mapperPort } },
    { name: 'RabbitMQ', command: [RABBITMQ], env, ready: { port } },
  ]);
}
