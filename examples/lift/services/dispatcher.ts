import path from 'node:path';
import fastify from 'fastify';
import { readRoutes } from '../../common/read-routes';
import { simulate, type Building } from './lib/simulate';

export async function start(env: Readonly<Record<string, string | undefined>>): Promise<() => Promise<void>> {
  const app = fastify({ forceCloseConnections: true });
  for (const route of readRoutes(path.join(__dirname, '..', 'contracts', 'dispatcher.yaml')).values())
    app.route({ ...route, handler: (request, reply) => reply.send(simulate(request.body as Building)) });
  await app.listen({ port: Number(env.PORT), host: '127.0.0.1' });
  return () => app.close();
}
