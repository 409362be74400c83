import { isPlainObject } from '../values/plain-object';

/** One line of JSON for each value. */
export function* jsonLines(values: Iterable<unknown>): Generator<string> {
  for (const value of values) yield `${JSON.stringify(value)}\n`;
}

/** The JSON of an object, with a piece for each entry of its lists, so that the whole need not fit in a string. */
export function* jsonPieces(object: object, spaces = 0): Generator<string> {
  const lineAt = (depth: number): string => (spaces > 0 ? `\n${' '.repeat(spaces * depth)}` : '');
  const textAt = (depth: number, value: unknown): string =>
    JSON.stringify(value ?? null, null, spaces).replaceAll('\n', lineAt(depth));
  const data = isPlainObject(object) ? object : (object as { toJSON(): object }).toJSON();
  const fields = Object.entries(data).filter(([, value]) => value !== undefined);
  yield '{';
  for (const [position, [name, value]] of fields.entries()) {
    yield `${position > 0 ? ',' : ''}${lineAt(1)}${JSON.stringify(name)}:${spaces > 0 ? ' ' : ''}`;
    if (!Array.isArray(value) || value.length === 0) {
      yield textAt(1, value);
      continue;
    }
    for (const [index, entry] of value.entries())
      yield `${index > 0 ? ',' : '['}${lineAt(2)}${textAt(2, entry)}`;
    yield `${lineAt(1)}]`;
  }
  yield `${lineAt(0)}}${lineAt(0)}`;
}
