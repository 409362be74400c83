import { messageOf } from '@rehearsal/support';

/** Adds the texts of the others to the first, which keeps its class and its fields, in the form that Node prints best. */
export function joinErrors([first, ...others]: readonly unknown[], file: string): Error {
  const error = first instanceof Error ? first : Object.assign(new Error(messageOf(first)), { stack: '' });
  const message = [error.message, ...others.map(messageOf)].join('\n\n');
  // With no frame, Node would put the text in brackets.
  const frames = /(\n +at .*)+$/.exec(error.stack ?? '')?.[0] ?? `\n    at ${file}`;
  const fields = {
    name: error.name,
    message,
    stack: `${error.name}: ${message}${frames}`,
    matcherResult: undefined,
  };
  // The last is where the expect package repeats the message, which Node would print with all its escapes.
  for (const [key, value] of Object.entries(fields))
    Reflect.defineProperty(error, key, { value, enumerable: false, configurable: true, writable: true });
  return error;
}
