import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import path from 'node:path';
import { freePort, LocalProcess, type LocalProcessOptions } from '@rehearsal/deployers';

const MOSQUITTO = '/usr/sbin/mosquitto';
const CONDA = process.env.RABBITMQ_4 ?? path.resolve(__dirname, '../../../../.rehearsal/rabbitmq-4');
// The scripts on the PATH would switch to the installation's user, data and configuration.
const RABBITMQ = {
  3: { scripts: '/usr/lib/rabbitmq/bin', erlang: '/usr/bin', remedy: "Install Debian's rabbitmq-server." },
  4: {
    scripts: path.join(CONDA, 'lib/rabbitmq/sbin'),
    erlang: path.join(CONDA, 'bin'),
    remedy: 'Run .ci/install-rabbitmq-4, or set RABBITMQ_4 to a conda environment that has it.',
  },
};
const NO_SPINNING = '+S 1:1 +sbwt none +sbwtdcpu none +sbwtdio none';

export interface RealBroker {
  readonly url: string;
  /** Ends it as a crash would, and removes its data. */
  kill(): Promise<void>;
}

export interface RabbitMq extends RealBroker {
  /** The `rabbitmqctl` of its version, and the environment in which that finds this node. */
  readonly control: { readonly program: string; readonly env: Record<string, string> };
}

function folderFor(program: string, remedy: string): string {
  if (!existsSync(program)) throw new Error(`${program} is missing. ${remedy}`);
  return mkdtempSync(path.join(tmpdir(), `${path.basename(program)}-`));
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
  const folder = folderFor(MOSQUITTO, "Install Debian's mosquitto.");
  const port = await freePort();
  const lines = [
    `user ${userInfo().username}`,
    'allow_anonymous true',
    'set_tcp_nodelay true',
    // By default it drops what a consumer is more than 1,000 events behind on.
    'max_queued_messages 0',
    // The differential test learns from $SYS/broker/log that a connection has ended.
    'log_dest stderr',
    'log_dest topic',
    `listener ${port} 127.0.0.1`,
    ...(tls ? ['certfile cert.pem', 'keyfile key.pem'] : []),
  ];
  writeFileSync(path.join(folder, 'mosquitto.conf'), `${lines.join('\n')}\n`);
  for (const [name, pem] of Object.entries(tls ?? {})) writeFileSync(path.join(folder, `${name}.pem`), pem);
  return run(`${tls ? 'mqtts' : 'mqtt'}://127.0.0.1:${port}`, folder, [
    { name: 'Mosquitto', command: [MOSQUITTO, '-c', 'mosquitto.conf'], ready: { port } },
  ]);
}

/** The user `guest`, with all rights on the default virtual host and on the others. */
function definitions(virtualHosts: readonly string[]): string {
  const names = ['/', ...virtualHosts];
  return JSON.stringify({
    users: [{ name: 'guest', password: 'guest', tags: 'administrator' }],
    vhosts: names.map((name) => ({ name })),
    permissions: names.map((vhost) => ({ user: 'guest', vhost, configure: '.*', write: '.*', read: '.*' })),
  });
}

export async function startRabbitMq(version: 3 | 4 = 3, virtualHosts: string[] = []): Promise<RabbitMq> {
  const { scripts, erlang, remedy } = RABBITMQ[version];
  const server = path.join(scripts, 'rabbitmq-server');
  const folder = folderFor(server, remedy);
  const [port, mapperPort, clusterPort] = [await freePort(), await freePort(), await freePort()];
  const file = (name: string, ...lines: string[]): string => {
    writeFileSync(path.join(folder, name), `${lines.join('\n')}\n`);
    return path.join(folder, name);
  };
  const env = {
    PATH: `${erlang}${path.delimiter}${process.env.PATH}`,
    HOME: folder,
    LC_ALL: 'C.UTF-8',
    ERL_EPMD_ADDRESS: '127.0.0.1',
    ERL_EPMD_PORT: String(mapperPort),
    ERL_AFLAGS: '-kernel inet_dist_use_interface {127,0,0,1} -start_epmd false',
    RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS: NO_SPINNING,
    RABBITMQ_CTL_ERL_ARGS: NO_SPINNING,
    RABBITMQ_NODENAME: 'rehearsal@localhost',
    RABBITMQ_DIST_PORT: String(clusterPort),
    RABBITMQ_MNESIA_BASE: path.join(folder, 'data'),
    RABBITMQ_LOG_BASE: folder,
    RABBITMQ_CONF_ENV_FILE: file('rabbitmq-env.conf'),
    RABBITMQ_ENABLED_PLUGINS_FILE: file('enabled_plugins', '[].'),
    RABBITMQ_CONFIG_FILE: file(
      'rabbitmq.conf',
      `listeners.tcp.default = 127.0.0.1:${port}`,
      `load_definitions = ${file('definitions.json', definitions(virtualHosts))}`,
    ),
  };
  const broker = await run(`amqp://127.0.0.1:${port}`, folder, [
    // RabbitMQ would start one of its own, which outlives it.
    { name: "Erlang's port mapper", command: [path.join(erlang, 'epmd')], env, ready: { port: mapperPort } },
    { name: `RabbitMQ ${version}`, command: [server], env, ready: { port } },
  ]);
  return { ...broker, control: { program: path.join(scripts, 'rabbitmqctl'), env } };
}
