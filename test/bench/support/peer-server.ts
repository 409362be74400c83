import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { listen } from './listen';
import { postBatch } from './post-batch';
import type { Workload } from './workload';

/** A folder where `npm install wiremock mountebank mockttp` has run. Without it, those peers are left out. */
export const PEERS = process.env.BENCH_PEERS;

const FOLDER = path.resolve('.rehearsal/bench/peers');
const HEADERS = { 'Content-Type': 'text/xml; charset=utf-8', Connection: 'keep-alive' };
const CUSTOMER = "//*[local-name()='customer']/text()";
const MICROSECONDS_A_TICK = 10_000;

async function freePort(): Promise<string> {
  const server = http.createServer();
  const { port } = new URL(await listen(server));
  await once(server.close(), 'close');
  return port;
}

function writeJson(name: string, value: object): string {
  const file = path.join(FOLDER, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(value));
  return file;
}

/** Another mock server, with one stub on the request's customer, and recording. Its CPU time is read from /proc. */
export class PeerServer {
  readonly url: string;

  private constructor(
    private readonly child: ChildProcess,
    private readonly workload: Workload,
    port: string,
    private readonly journalUrl: string,
  ) {
    this.url = `http://127.0.0.1:${port}/store`;
  }

  static async wireMock(workload: Workload): Promise<PeerServer> {
    const port = await freePort();
    const build = path.join(PEERS ?? '', 'node_modules/wiremock/build');
    writeJson('mappings/order.json', {
      request: {
        method: 'POST',
        url: '/store',
        bodyPatterns: [{ matchesXPath: { expression: CUSTOMER, equalTo: 'Ana' } }],
      },
      response: { headers: HEADERS, body: workload.replyXml },
    });
    const jar = path.join(build, readdirSync(build)[0] ?? '');
    const args = ['-jar', jar, '--bind-address', '127.0.0.1', '--port', port, '--root-dir', FOLDER];
    const child = spawn('java', args, { stdio: 'ignore' });
    return await new PeerServer(child, workload, port, `http://127.0.0.1:${port}/__admin/requests`).#ready();
  }

  static async mountebank(workload: Workload): Promise<PeerServer> {
    const [port, admin] = [await freePort(), await freePort()];
    const stub = {
      predicates: [{ equals: { body: 'Ana' }, xpath: { selector: CUSTOMER } }],
      responses: [{ is: { headers: HEADERS, body: workload.replyXml } }],
    };
    const imposter = {
      protocol: 'http',
      host: '127.0.0.1',
      port: Number(port),
      recordRequests: true,
      stubs: [stub],
    };
    const args = [
      ...[path.join(PEERS ?? '', 'node_modules/mountebank/bin/mb'), '--host', '127.0.0.1', '--port', admin],
      ...['--nologfile', '--loglevel', 'error', '--noParse', '--pidfile', path.join(FOLDER, 'mb.pid')],
      ...['--configfile', writeJson('imposters.json', { imposters: [imposter] })],
    ];
    const child = spawn(process.execPath, args, { stdio: 'ignore' });
    const journalUrl = `http://127.0.0.1:${admin}/imposters/${port}/savedRequests`;
    return await new PeerServer(child, workload, port, journalUrl).#ready();
  }

  async cpuPerCall(): Promise<number> {
    const before = this.#cpu();
    await postBatch(this.url, this.workload);
    const used = this.#cpu() - before;
    await (await fetch(this.journalUrl, { method: 'DELETE' })).text();
    return used / this.workload.batch;
  }

  /** A Java server needs about a minute of work to reach its speed. */
  async warmUp(): Promise<this> {
    for (const start = this.#cpu(); this.#cpu() - start < 60e6;) await this.cpuPerCall();
    return this;
  }

  async stop(): Promise<void> {
    if (this.child.kill()) await once(this.child, 'exit');
  }

  #cpu(): number {
    const fields = readFileSync(`/proc/${this.child.pid}/stat`, 'utf8').split(' ');
    return (Number(fields[13]) + Number(fields[14])) * MICROSECONDS_A_TICK;
  }

  async #ready(): Promise<this> {
    const kill = (): void => void this.child.kill();
    process.once('exit', kill);
    this.child.once('exit', () => process.off('exit', kill));
    for (const deadline = Date.now() + 120_000; ; await setTimeout(10)) {
      try {
        await postBatch(this.url, this.workload, 1);
        return this;
      } catch (error) {
        if (Date.now() > deadline || this.child.exitCode !== null) throw error;
      }
    }
  }
}
