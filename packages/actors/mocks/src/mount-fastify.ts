import { METHODS, type Server } from 'node:http';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Arrival, Serve } from '@rehearsal/exchange';
import type { WireResponse } from '@rehearsal/http';
import { loadOutsideSandbox } from '@rehearsal/support';

export interface MockArrival extends Arrival {
  /** Sends a whole reply. A stream, and a hang-up, go through `call`. */
  readonly send: (response: WireResponse) => void;
  /** Whether the request's body is still to come, as a stream. */
  readonly isHeadAlone?: boolean;
}

function unused(): never {
  throw new Error('A mock gives fastify no schemas.');
}

/** Whether fastify would send it as it is: it gives a type to a body that has none, and knows no rule of HTTP/2. */
function suitsFastify({ call }: Arrival, { status, headers, body }: WireResponse): boolean {
  return (
    call.head.version !== '2' &&
    status !== 304 &&
    body.length > 0 &&
    Boolean(headers['content-type']) &&
    // Node refuses the one, and changes the bytes of a file name that follows the other.
    headers.trailer === undefined &&
    headers['content-length'] === undefined
  );
}

/** Serves through fastify: a hook gathers each request's bytes, and one handler answers for every route. */
export async function mountFastify(
  server: Server,
  serve: Serve,
  answer: (arrival: MockArrival) => void,
): Promise<void> {
  const gather = (request: FastifyRequest, reply: FastifyReply, next: () => void): void =>
    serve(request.raw, reply.raw, (arrival) => {
      request.body = arrival;
      next();
    });
  const handle = ({ body }: FastifyRequest, reply: FastifyReply): void => {
    const arrival = body as Arrival;
    const { request, era, call, unfinished } = arrival;
    const send = (response: WireResponse): void => {
      if (!suitsFastify(arrival, response)) return call.reply(response);
      const { status, headers } = response;
      for (const name in headers) if (headers[name] !== undefined) reply.header(name, headers[name]);
      reply.code(status).send(response.body);
    };
    answer({ request, era, call, unfinished, send });
  };
  const { fastify } = loadOutsideSandbox<typeof import('fastify')>('fastify');
  const app = fastify({
    serverFactory: (route) => server.on('request', route),
    // A malformed URL is recorded too, and answered in the contract's own protocol.
    frameworkErrors: (_error, request, reply) => gather(request, reply, () => handle(request, reply)),
    // The contract validates, so fastify need not load its own compilers, which takes a third of a cold start.
    schemaController: { compilersFactory: { buildValidator: unused, buildSerializer: unused } },
    // The server answers and records garbage itself.
    clientErrorHandler: () => undefined,
  });
  // Its parsers would skip a GET's body, and refuse a malformed content type unrecorded.
  for (const method of app.supportedMethods.filter((one) => METHODS.includes(one)))
    app.addHttpMethod(method, { hasBody: false, overrideExisting: true });
  // Each route makes a start dearer, so the other methods come in as not found.
  await app.addHook('onRequest', gather).post('*', handle).setNotFoundHandler(handle).ready();
}
