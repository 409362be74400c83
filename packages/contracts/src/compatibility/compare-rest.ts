import type { Operation } from '../contract';
import type { Findings } from './findings';

/** The names of a path's parameters never reach the wire. */
export function routeOf({ method, path = '' }: Operation): string {
  return `${method} ${path.replace(/\{[^}]*\}/g, '{}')}`;
}

export function compareRest(findings: Findings, expected: Operation, actual: Operation): void {
  for (const direction of ['request', 'response'] as const) {
    const [wanted, offered] = [expected.wire.shape(direction), actual.wire.shape(direction)];
    if (wanted && offered) findings.compare(direction, direction, wanted, offered, 'json');
  }
}
