import { randomUUID } from 'node:crypto';
import path from 'node:path';
import fastify, { type FastifyRequest } from 'fastify';
import { connectBroker, type Connection } from './connect-broker';
import { readRoutes, type Route } from './read-routes';

/**
 * `PORT` and `BROKER_URL`; and `RETRY_AFTER`, in ms, to have an event again on which the service has failed.
 * Two more seed faults: `IGNORE_EVENTS`, the types to leave unhandled, with commas between;
 * and `DEDUPLICATE=no`, to act again on an event that comes twice.
 */
export type Environment = Readonly<Record<string, string | undefined>>;

export interface Started {
  stop(): Promise<void>;
  reset(): void;
}

/** An event as it travels, on the topic that has its type's name. MQTT 3.1.1 has no headers, so all is in the payload. */
export interface Envelope<Data = unknown> {
  readonly id?: string;
  readonly type: string;
  readonly correlationId: string;
  readonly traceparent?: string | undefined;
  readonly data: Data;
}

/** An event in answer to another, whose correlation id it keeps. */
export interface Answer {
  readonly type: string;
  readonly data?: unknown;
}

export interface Reply {
  readonly status: number;
  readonly body?: unknown;
  /** Published before the reply is sent. */
  readonly event?: Answer & { readonly correlationId: string };
}

export type Request<Body = unknown, Query = unknown> = FastifyRequest<{
  Body: Body;
  Querystring: Query;
  Params: { id: string };
}>;

export const NOT_FOUND: Reply = { status: 404, body: { message: 'There is nothing with this id.' } };

/** A broker would hang up on an empty topic, and its client would try again for ever. */
function topicOf(type: string): string {
  if (!type) throw new Error('An event needs a type.');
  return type;
}

/** A fastify server and a broker client, as each service of the event-driven examples has them. */
export class EventService {
  readonly #app = fastify({ forceCloseConnections: true });
  readonly #handlers = new Map<string, (event: Envelope<never>) => Answer | void>();
  /** A broker delivers at least once. */
  readonly #seen = new Set<string>();
  readonly #name: string;
  readonly #routes: Map<string, Route>;
  readonly #env: Environment;
  #broker: Connection | undefined;

  /** @param folder That of the service's code, which stands beside contracts/. */
  constructor(name: string, folder: string, env: Environment) {
    this.#name = name;
    this.#routes = readRoutes(path.join(folder, '..', 'contracts', `${name}.yaml`));
    this.#env = env;
  }

  serve<Body, Query>(
    operation: string,
    handle: (request: Request<Body, Query>) => Reply | Promise<Reply>,
  ): void {
    const route = this.#routes.get(operation);
    if (route === undefined)
      throw new Error(`The contract of ${this.#name} has no operation "${operation}".`);
    this.#app.route({
      ...route,
      handler: async (request, reply) => {
        const { status, body, event } = await handle(request as Request<Body, Query>);
        if (event) await this.#publish(event, event.correlationId, request.headers.traceparent?.toString());
        return reply.code(status).send(body);
      },
    });
  }

  on<Data>(type: string, handle: (event: Envelope<Data>) => Answer | void): void {
    if (!this.#env.IGNORE_EVENTS?.split(',').includes(type)) this.#handlers.set(topicOf(type), handle);
  }

  /** @param stores What a reset empties. */
  async start(...stores: { clear(): void }[]): Promise<Started> {
    const { PORT, BROKER_URL, RETRY_AFTER } = this.#env;
    if (!PORT || !BROKER_URL) throw new Error(`${this.#name} needs PORT and BROKER_URL.`);
    const retryAfter = RETRY_AFTER ? Number(RETRY_AFTER) : undefined;
    const broker = (this.#broker = await connectBroker(BROKER_URL, this.#name, retryAfter));
    const stop = async (): Promise<void> => void (await Promise.all([this.#app.close(), broker.close()]));
    try {
      await broker.consume([...this.#handlers.keys()], (payload) => this.#consume(payload));
      await this.#app.listen({ port: Number(PORT), host: '127.0.0.1' });
    } catch (error) {
      await stop();
      throw error;
    }
    return { stop, reset: () => [this.#seen, ...stores].forEach((store) => store.clear()) };
  }

  #consume(payload: string): boolean {
    const complain = (error: unknown): void => console.error(`${this.#name} failed on ${payload}:`, error);
    try {
      const event = JSON.parse(payload) as Envelope<never>;
      const id = this.#env.DEDUPLICATE === 'no' ? undefined : event.id;
      if (id !== undefined && this.#seen.has(id)) return true;
      const answer = this.#handlers.get(event.type)?.(event);
      // Only now, so that a retry is not taken for a duplicate.
      if (id !== undefined) this.#seen.add(id);
      if (answer) this.#publish(answer, event.correlationId, event.traceparent).catch(complain);
      return true;
    } catch (error) {
      complain(error);
      return false;
    }
  }

  async #publish(
    { type, data }: Answer,
    correlationId: string,
    traceparent: string | undefined,
  ): Promise<void> {
    const envelope: Envelope = { type, correlationId, data, id: randomUUID(), traceparent };
    await this.#broker?.publish(topicOf(type), JSON.stringify(envelope));
  }
}
