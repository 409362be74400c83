import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { run } from './programs';

const COMPOSE_TOOLS = process.env.COMPOSE_TOOLS ?? path.join(__dirname, '../../../.rehearsal/compose');

/** Within what an unprivileged machine allows, and with the runtime and the network that Debian's podman has there. */
const SETTINGS = `[containers]
default_ulimits = ["nofile=1024:1024", "nproc=4096:4096"]
[engine]
runtime = "runc"
[network]
network_backend = "cni"
`;

export interface Engine {
  /** Compose v2, which reaches podman by its Docker API. */
  readonly composeV2: string;
  /** Has only links into /usr, which a container binds. So no image is pulled. */
  readonly image: string;
  /** Gives the words of its output. */
  readonly podman: (...args: string[]) => Promise<string[]>;
}

/** Sets this process's environment for podman, until the test file ends. */
export function usePodman(): Engine {
  const folder = mkdtempSync(path.join(tmpdir(), 'podman-'));
  const image = `localhost/interop-${randomBytes(4).toString('hex')}`;
  const socket = path.join(folder, 'podman.sock');
  const settings = path.join(folder, 'containers.conf');
  writeFileSync(settings, SETTINGS);
  const registries = path.join(folder, 'registries.conf');
  writeFileSync(registries, '[[registry]]\nlocation = "docker.io"\nblocked = true\n');
  const variables = {
    CONTAINERS_CONF: settings,
    CONTAINERS_REGISTRIES_CONF: registries,
    DOCKER_HOST: `unix://${socket}`,
    DOCKER_BUILDKIT: '0',
    COMPOSE_BAKE: 'false',
  };
  Object.assign(process.env, variables, { TEST_IMAGE: image, TEST_NODE: process.execPath });
  const podman = async (...args: string[]): Promise<string[]> =>
    (await run('env', `CONTAINERS_CONF=${settings}`, 'podman', ...args)).split(/\s+/).filter(Boolean);
  let stopService = (): Promise<unknown> => Promise.resolve();

  beforeAll(async () => {
    const root = path.join(folder, 'root');
    for (const name of ['tmp', 'etc', 'data']) mkdirSync(path.join(root, name), { recursive: true });
    for (const name of ['bin', 'sbin', 'lib', 'lib64']) symlinkSync(`usr/${name}`, path.join(root, name));
    writeFileSync(path.join(root, 'etc/passwd'), 'root:x:0:0::/:/bin/sh\n');
    writeFileSync(path.join(root, 'etc/group'), 'root:x:0:\n');
    await run('tar', '-C', root, '-cf', `${root}.tar`, '.');
    await podman(
      'import',
      '--change',
      `LABEL made-from=${image}`,
      '--change',
      'ENV PATH=/usr/bin:/usr/sbin',
      `${root}.tar`,
      image,
    );
    const service = spawn('podman', ['system', 'service', '--time=0', variables.DOCKER_HOST], {
      stdio: 'ignore',
      env: process.env,
    });
    const ended = once(service, 'exit');
    stopService = () => (service.kill(), ended);
    while (!existsSync(socket) && service.exitCode === null) await sleep(20);
  });
  afterAll(async () => {
    await stopService();
    // The layers that builds have left on it go first.
    const layers = await podman('images', '--all', '--quiet', '--filter', `label=made-from=${image}`);
    await podman('rmi', '--force', '--ignore', ...layers, image);
    rmSync(folder, { recursive: true });
  });
  return { image, podman, composeV2: path.join(COMPOSE_TOOLS, 'bin/docker-compose') };
}
