import { Run } from '@rehearsal/choreography';

/** The role in whose name the test sends, if a choreography names one. */
export function testerOf(source: unknown): string | undefined {
  return source instanceof Run ? source.stage.definition.options.tester : undefined;
}
