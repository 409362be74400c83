import { loadDependency, suggest } from '@rehearsal/support';

/** Tells of a method that no HTTP call can have. */
export function unknownMethod(given: string): string | undefined {
  const method = given.toUpperCase();
  const { METHODS } = loadDependency<typeof import('node:http')>('node:http');
  return METHODS.includes(method) ? undefined : `there is no method "${method}". ${suggest(method, METHODS)}`;
}
