import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { freePort } from '@rehearsal/deployers';
import { tool } from './tools';

const LONGEST_START = 120_000;

/** A real etcd, API server and controller manager, on loopback. It has no nodes, so it runs no pod. */
export class ControlPlane {
  readonly #folder = mkdtempSync(path.join(tmpdir(), 'control-plane-'));
  readonly #programs: ChildProcess[] = [];
  /** Its context `rehearsal` works. Its current context, `production`, has a token that is refused. */
  readonly kubeconfig = path.join(this.#folder, 'kubeconfig');

  async start(): Promise<void> {
    const [client, peer, api] = [await freePort(), await freePort(), await freePort()];
    const [etcd, token] = [`http://127.0.0.1:${client}`, randomUUID()];
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    const key = this.#write('key.pem', String(privateKey.export({ type: 'pkcs1', format: 'pem' })));
    this.#writeKubeconfig(`https://127.0.0.1:${api}`, token);
    this.#run('etcd', {
      'data-dir': path.join(this.#folder, 'etcd'),
      'listen-client-urls': etcd,
      'advertise-client-urls': etcd,
      'listen-peer-urls': `http://127.0.0.1:${peer}`,
      'unsafe-no-fsync': true,
    });
    this.#run('kube-apiserver', {
      'etcd-servers': etcd,
      'bind-address': '127.0.0.1',
      'advertise-address': '127.0.0.1',
      'secure-port': api,
      'cert-dir': this.#folder,
      'token-auth-file': this.#write('tokens.csv', `${token},tester,1,system:masters\n`),
      'authorization-mode': 'RBAC',
      'service-account-issuer': 'https://issuer.invalid',
      'service-account-key-file': key,
      'service-account-signing-key-file': key,
      'service-cluster-ip-range': '10.0.0.0/24',
      'endpoint-reconciler-type': 'none',
      'disable-admission-plugins': 'ServiceAccount',
    });
    await this.#untilReady();
    const own = this.#write('own-kubeconfig', await this.kubectl('config', 'view', '--minify', '--raw'));
    this.#run('kube-controller-manager', {
      kubeconfig: own,
      controllers: 'deployment,replicaset',
      'leader-elect': false,
      'secure-port': 0,
    });
  }

  async kubectl(...args: string[]): Promise<string> {
    const scope = [
      `--kubeconfig=${this.kubeconfig}`,
      '--context=rehearsal',
      `--cache-dir=${this.#folder}/cache`,
    ];
    return (await promisify(execFile)(tool('kubectl'), [...scope, ...args])).stdout;
  }

  async apply(object: object): Promise<void> {
    await this.kubectl(
      'apply',
      '--validate=false',
      '--filename',
      this.#write('object.json', JSON.stringify(object)),
    );
  }

  async stop(): Promise<void> {
    const running = this.#programs.filter(({ exitCode, signalCode }) => (exitCode ?? signalCode) === null);
    await Promise.all(running.map((program) => (program.kill('SIGKILL'), once(program, 'exit'))));
    rmSync(this.#folder, { recursive: true });
  }

  #write(name: string, text: string): string {
    writeFileSync(path.join(this.#folder, name), text);
    return path.join(this.#folder, name);
  }

  #writeKubeconfig(server: string, token: string): void {
    const users = Object.entries({ rehearsal: token, production: 'refused' });
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'local', cluster: { server, 'insecure-skip-tls-verify': true } }],
      users: users.map(([name, secret]) => ({ name, user: { token: secret } })),
      contexts: users.map(([name]) => ({ name, context: { cluster: 'local', user: name } })),
      'current-context': 'production',
    };
    writeFileSync(this.kubeconfig, JSON.stringify(config));
  }

  #run(name: string, flags: Record<string, string | number | boolean>): void {
    const log = openSync(path.join(this.#folder, 'log'), 'a');
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    this.#programs.push(spawn(tool(name), args, { stdio: ['ignore', log, log] }));
    closeSync(log);
  }

  async #untilReady(): Promise<void> {
    const deadline = Date.now() + LONGEST_START;
    while ((await this.kubectl('get', '--raw=/readyz').catch(() => '')) !== 'ok') {
      if (Date.now() > deadline || this.#programs.some(({ exitCode }) => exitCode !== null)) {
        const log = readFileSync(path.join(this.#folder, 'log'), 'utf8');
        throw new Error(`The control plane did not start:\n${log.slice(-3000)}`);
      }
      await sleep(250);
    }
  }
}
