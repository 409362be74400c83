import { Run } from '@rehearsal/choreography';

/** The name under which the test sends to what it observes. */
export function testerOf(source: unknown): string {
  return source instanceof Run ? source.tester : 'test';
}
