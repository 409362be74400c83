import { EventEmitter, once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { spawn } from 'node:child_process';
import {
  Broker,
  Choreography,
  EventMock,
  Interceptor,
  loadContract,
  MockResponse,
  Role,
  RSClient,
  RSMock,
  Service,
  Trace,
  WSClient,
  type StartService,
} from 'choreo-rehearsal';
import { ask, choreographyOf, relay } from '../../choreography/relays';
import { Peer } from '../../../support/peer';
import { send } from '../../../support/soap-rig';
import { connectTo, PATIENTLY, priceRequest, STORE } from '../../../support/store-rig';
import { Census, type Counts } from '../support/census';
import { retainedBytes } from '../support/memory';
import { sized } from '../support/size';
import { echoingStore } from '../support/store';

type Cycle = () => Promise<void>;

function demand(actual: unknown, expected: unknown): void {
  if (actual !== expected) throw new Error(`Expected ${String(expected)}, not ${String(actual)}.`);
}

async function askPrice(client: WSClient): Promise<void> {
  demand((await client.request('getPrice', '7')).getChild('price').value, 7);
}

/** A shop that passes every call on to its store. */
const startShop: StartService = async (env) => {
  const server = http.createServer((incoming, outgoing) => {
    incoming.resume();
    void send(env.STORE ?? '', priceRequest('7')).then(({ body }) =>
      outgoing.writeHead(200, { 'content-type': 'text/xml' }).end(body),
    );
  });
  await once(server.listen(Number(env.PORT), '127.0.0.1'), 'listening');
  return () => once(server.close(), 'close');
};

/** Each sets up what outlives its cycles, since that is where a leak would gather. */
const CYCLES = {
  async mocks(outliving) {
    const [trace, contract] = [new Trace(), await loadContract(STORE)];
    const restarted = outliving(new RSMock('shelter', 'docs/samples/shelter.yaml', { fallback: 'sample' }));
    return async () => {
      await using mock = await echoingStore(contract, { trace }).start();
      demand((await send(mock.url, priceRequest('7'))).status, 200);
      (await connectTo(mock.url)).on('error', () => {}).resume();
      await restarted.start();
      demand((await send(`${restarted.url}/pets`)).status, 200);
      await restarted.stop();
      for (const owner of [trace, restarted]) owner.reset();
    };
  },

  async interceptors(outliving) {
    const mock = outliving(await echoingStore().start());
    return async () => {
      await using interceptor = await new Interceptor().intercept().to(mock);
      demand((await send(interceptor.url, priceRequest('7'))).status, 200);
      interceptor.on({ operation: 'getPrice' }).delay(60_000);
      void send(interceptor.url, priceRequest('8')).catch(() => {});
      await interceptor.trace.waitFor({ body: { name: '8' } }, PATIENTLY);
      mock.trace.reset();
    };
  },

  async clients(outliving) {
    const mock = outliving(await echoingStore().start());
    const { signal } = new AbortController();
    return async () => {
      await using client = new WSClient(mock.wsdlUrl, { signal, trace: mock.trace });
      await askPrice(client);
      await using plain = new RSClient(undefined, { endpoint: mock.url, signal });
      demand((await plain.get('?wsdl')).status, 200);
      mock.trace.reset();
    };
  },

  brokers: () => async () => {
    await using broker = await new Broker(PATIENTLY).start();
    await using billing = await new EventMock('billing', broker).start();
    billing.returnFor('ordered', new MockResponse().andPublish('invoiced', { id: 1 }));
    await using shop = await Peer.connect(await broker.urlFor('shop'), 'shop', 'invoiced');
    await shop.publish('ordered', '{"id":1}');
    await shop.untilReceived(1);
  },

  choreographies() {
    const choreography = new Choreography({
      roles: [new Role('shop', STORE), new Role('store', STORE)],
      services: [new Service({ name: 'shop', start: startShop, env: { STORE: '${store.url}' } })],
      brokers: { events: {} },
    });
    return async () => {
      await using run = await choreography.enact();
      run.mock('store').returnFor('getPrice', new MockResponse().replyWith(7));
      await askPrice(run.client('shop'));
      run.verify();
    };
  },

  processes() {
    const choreography = choreographyOf(['shop'], [relay('shop')]);
    return async () => {
      await using run = await choreography.enact();
      demand((await ask(run, 'shop', '/count')).count, 1);
    };
  },

  /** Leaks one of everything, to show that the census sees it. */
  leaky() {
    const hoard: unknown[] = [];
    EventEmitter.setMaxListeners(0, process);
    return async () => {
      await once(net.createServer().listen(0, '127.0.0.1').unref(), 'listening');
      setInterval(() => {}, 60_000).unref();
      const child = spawn('sleep', ['60'], { stdio: 'ignore' });
      child.unref();
      process.on('exit', () => child.kill());
      hoard.push(Buffer.alloc(100_000));
    };
  },
} satisfies Record<string, (outliving: Outliving) => Cycle | Promise<Cycle>>;

type Outliving = <Server extends { stop(): Promise<void> }>(server: Server) => Server;

export interface Cycles {
  readonly cycles: number;
  readonly leaked: Counts;
  /** Over the second half of the cycles: the first also fills caches and compiles code. */
  readonly bytesPerCycle: number;
}

export async function measure(name: keyof typeof CYCLES): Promise<Cycles> {
  const half = { leaky: 2, processes: sized(50) }[name as string] ?? sized(500);
  const census = new Census();
  const servers: { stop(): Promise<void> }[] = [];
  const cycle = await CYCLES[name]((server) => (servers.push(server), server));
  const repeat = async (times: number): Promise<number> => {
    for (let done = 0; done < times; done++) await cycle();
    return retainedBytes();
  };

  await repeat(2);
  const before = await census.take();
  const [halfway, last] = [await repeat(half), await repeat(half)];
  const leaked = await census.growthSince(before);
  for (const server of servers) await server.stop();
  return { cycles: 2 * half, leaked, bytesPerCycle: Math.round((last - halfway) / half) };
}
