import { inspect } from 'node:util';
import { getField, indent } from '@rehearsal/support';

/** Whatever a contract calls things, it stays data in the code. */
export function literal(value: unknown): string {
  return inspect(value, { depth: null, maxArrayLength: null, maxStringLength: null, breakLength: 70 });
}

/** What is left of a value in JSON, but with its bytes, which `literal` writes as code. */
export function asWritten(value: unknown): unknown {
  const text = JSON.stringify(value, function (this: unknown, name, one: unknown) {
    const original = getField(this, name);
    return Buffer.isBuffer(original) ? { $binary: original.toString('base64') } : one;
  });
  return JSON.parse(text, (_name, one: unknown) => {
    const base64 = getField(one, '$binary');
    if (typeof base64 !== 'string') return one;
    const code = (): string => `Buffer.from(${literal(base64)}, 'base64')`;
    return Object.defineProperty(Buffer.from(base64, 'base64'), inspect.custom, { value: code });
  });
}

export function testWith(title: string, steps: readonly string[]): string {
  return `test(${literal(title)}, async () => {\n${steps.map((step) => step && indent(step)).join('\n')}\n});`;
}
