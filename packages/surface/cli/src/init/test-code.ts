import { inspect } from 'node:util';
import { indent } from '@rehearsal/support';

/** Whatever a contract calls things, it stays data in the code. */
export function literal(value: unknown): string {
  return inspect(value, { depth: null, maxArrayLength: null, maxStringLength: null, breakLength: 70 });
}

export function testWith(title: string, steps: readonly string[]): string {
  return `test(${literal(title)}, async () => {\n${steps.map((step) => step && indent(step)).join('\n')}\n});`;
}
