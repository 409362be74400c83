import path from 'node:path';
import fastify from 'fastify';
import { readRoutes } from '../../common/read-routes';
import { solveByCholesky } from './lib/cholesky';
import { solveLeastSquares } from './lib/least-squares';
import { Refusal, type Matrix, type Vector } from './lib/matrix';
import { add, determinant, multiply, power, rank, transpose } from './lib/operations';
import { solveBySubstitution } from './lib/substitution';

/** Each operation has some of these, as the contract says. */
interface Operands {
  readonly a: Matrix;
  readonly b: Matrix & Vector;
  readonly exponent: number;
}

const OPERATIONS: Record<string, (operands: Operands) => unknown> = {
  add: ({ a, b }) => add(a, b),
  multiply: ({ a, b }) => multiply(a, b),
  transpose: ({ a }) => transpose(a),
  power: ({ a, exponent }) => power(a, exponent),
  determinant: ({ a }) => determinant(a),
  rank: ({ a }) => rank(a),
  solveBySubstitution: ({ a, b }) => solveBySubstitution(a, b),
  solveByCholesky: ({ a, b }) => solveByCholesky(a, b),
  solveLeastSquares: ({ a, b }) => solveLeastSquares(a, b),
};

export async function start(env: Readonly<Record<string, string | undefined>>): Promise<() => Promise<void>> {
  const app = fastify({ forceCloseConnections: true });
  for (const [name, route] of readRoutes(path.join(__dirname, '..', 'contracts', 'matrix.yaml'))) {
    app.route({
      ...route,
      handler(request, reply) {
        try {
          return reply.send({ result: OPERATIONS[name]?.(request.body as Operands) });
        } catch (error) {
          if (error instanceof Refusal) return reply.code(422).send({ reason: error.message });
          throw error;
        }
      },
    });
  }
  await app.listen({ port: Number(env.PORT), host: '127.0.0.1' });
  return () => app.close();
}
