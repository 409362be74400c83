import type { RequestListener, Server } from 'node:http';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { loadOutsideSandbox } from '@rehearsal/support';

function unused(): never {
  throw new Error('A mock gives fastify no schemas.');
}

/**
 * Serves through fastify. Requests are taken before its parsers see them, because a mock must record the bytes as
 * they came, and must answer a malformed request in the contract's own protocol.
 */
export async function mountFastify(server: Server, serve: RequestListener): Promise<void> {
  const take = (request: FastifyRequest, reply: FastifyReply): void => {
    reply.hijack();
    serve(request.raw, reply.raw);
  };
  const { fastify } = loadOutsideSandbox<typeof import('fastify')>('fastify');
  const app = fastify({
    serverFactory: (route) => server.on('request', route),
    frameworkErrors: (_error, request, reply) => take(request, reply),
    // The contract validates, so fastify need not load its own compilers, which takes a third of a cold start.
    schemaController: { compilersFactory: { buildValidator: unused, buildSerializer: unused } },
    // The server answers and records garbage itself.
    clientErrorHandler: () => undefined,
  });
  // Each route makes a start dearer, so the other methods come in as not found.
  app.post('*', { onRequest: take }, take);
  app
    .setNotFoundHandler(take)
    .addHook('onRequest', (request, reply, next) => (request.is404 ? take(request, reply) : next()));
  await app.ready();
}
