import type { StandardCall } from '@rehearsal/contract';

const HEALTH = 'grpc.health.v1.Health';

/** Says that the server and each of these services are up. */
export function healthCalls(services: readonly string[]): StandardCall[] {
  const known = new Set(['', ...services]);
  const nameIn = (request: unknown): string => (request as { service?: string }).service ?? '';
  const serving = { status: 'SERVING' };
  return [
    {
      operation: `${HEALTH}/Check`,
      answer: (request) =>
        known.has(nameIn(request))
          ? { value: serving }
          : { fault: { name: 'NOT_FOUND', reason: `The services here are: ${services.join(', ')}.` } },
    },
    {
      operation: `${HEALTH}/Watch`,
      staysOpen: true,
      // The protocol keeps a watch open, since the service may yet come.
      answer: (request) => ({ value: known.has(nameIn(request)) ? serving : { status: 'SERVICE_UNKNOWN' } }),
    },
    {
      operation: `${HEALTH}/List`,
      answer: () => ({ value: { statuses: Object.fromEntries([...known].map((name) => [name, serving])) } }),
    },
  ];
}
