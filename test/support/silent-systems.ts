import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import {
  Broker,
  Choreography,
  Role,
  Service,
  type RSClient,
  type Run,
  type ServiceOptions,
} from 'choreo-rehearsal';
import { connectAsync } from 'mqtt';

/** Timers that end with the system that set them. */
class Timers {
  readonly #timers: NodeJS.Timeout[] = [];

  after(delay: number, action: () => unknown): void {
    this.#timers.push(setTimeout(action, delay));
  }

  every(period: number, action: () => unknown): void {
    this.#timers.push(setInterval(action, period));
  }

  clear(): void {
    this.#timers.forEach(clearTimeout);
  }
}

export interface PaymentOptions {
  /** How long the consumer takes over the payment with this number. */
  readonly takes: number | ((id: number) => number);
  readonly isIdempotent?: boolean;
  /** It tells nobody of a charge. */
  readonly isMute?: boolean;
  readonly heartbeat?: number;
  /** It acknowledges each payment, and announces it, before it begins to work. */
  readonly seemsDone?: boolean;
}

export interface Payments extends AsyncDisposable {
  readonly broker: Broker;
  /** Publishes `pay` with a new id, and gives that. */
  pay(this: void): Promise<number>;
  charges(this: void, id: number | undefined): number;
}

/** A consumer that has nothing in flight while it works. It passes no traceparent on. */
export async function payments({
  takes,
  isIdempotent,
  isMute,
  heartbeat,
  seemsDone,
}: PaymentOptions): Promise<Payments> {
  const broker = await new Broker().start();
  const client = await connectAsync(await broker.urlFor('payment'), { reconnectPeriod: 0 });
  const [timers, charges] = [new Timers(), new Map<number | undefined, number>()];
  let orders = 0;
  client.on('message', (_topic, payload) => {
    const { id } = JSON.parse(String(payload)) as { id: number };
    if (seemsDone) client.publish('received', JSON.stringify({ id }));
    timers.after(typeof takes === 'number' ? takes : takes(id), () => {
      if (isIdempotent && charges.has(id)) return;
      charges.set(id, (charges.get(id) ?? 0) + 1);
      if (!isMute) client.publish('charged', JSON.stringify({ id }));
    });
  });
  await client.subscribeAsync('pay', { qos: seemsDone ? 1 : 0 });
  if (heartbeat) timers.every(heartbeat, () => client.publish('alive', JSON.stringify({ at: Date.now() })));
  return {
    broker,
    pay: () => broker.publish('pay', { id: ++orders }, { from: 'order' }).then(() => orders),
    charges: (id) => charges.get(id) ?? 0,
    async [Symbol.asyncDispose]() {
      timers.clear();
      await client.endAsync(true);
      await broker.stop();
    },
  };
}

export interface Purchase {
  readonly body: { readonly amount?: number };
  readonly traceparent: string;
  /** Resolves to whether the partner answered with success. */
  call(this: void, partner: 'bank' | 'post', path: string, body?: object, headers?: object): Promise<boolean>;
  later(this: void, delay: number, action: () => unknown): void;
}

function service(
  name: string,
  answer: (request: IncomingMessage, env: Env) => unknown,
  stop = () => {},
): ServiceOptions {
  const start = async (env: Env): Promise<{ stop(): void }> => {
    const server = createServer((request, response) => {
      void Promise.resolve(answer(request, env)).then((outcome) =>
        response
          .writeHead(outcome instanceof Error ? 500 : 200, { 'content-type': 'application/json' })
          .end('{}'),
      );
    });
    await once(server.listen(Number(env.PORT), '127.0.0.1'), 'listening');
    return { stop: () => (stop(), server.close().closeAllConnections()) };
  };
  return { name, start };
}

type Env = Readonly<Record<string, string | undefined>>;

/** A shop with no contract, which replies when `sell` is done, with 500 if that gives an error. The bank and the post accept anything. */
export function enactShop(sell: (purchase: Purchase) => unknown): Promise<Run> {
  const timers = new Timers();
  const answer = async (request: IncomingMessage, env: Env): Promise<unknown> =>
    sell({
      body: JSON.parse(await text(request)) as object,
      traceparent: String(request.headers.traceparent),
      later: (delay, action) => timers.after(delay, action),
      call: (partner, path, body = {}, headers = {}) =>
        fetch(`${env[partner]}${path}`, {
          method: 'PUT',
          body: JSON.stringify(body),
          headers: { 'content-type': 'application/json', ...headers },
        }).then(
          (reply) => reply.text().then(() => reply.ok),
          () => false,
        ),
    });
  const env = { bank: '${bank.url}', post: '${post.url}' };
  return new Choreography({
    roles: ['shop', 'bank', 'post'].map((name) => new Role(name)),
    services: [
      new Service({ ...service('shop', answer, () => timers.clear()), env }),
      ...['bank', 'post'].map((name) => new Service(service(name, text))),
    ],
  }).enact();
}

export function buy(run: Run, body: object = {}): Promise<unknown> {
  return run.client<RSClient>('shop').post('/buy', body);
}

/** An id that nothing in its form gives away. */
export function wordFor(number: number): string {
  return `order${String(number).replace(/\d/g, (digit) => 'ghijklmnop'.charAt(Number(digit)))}`;
}
