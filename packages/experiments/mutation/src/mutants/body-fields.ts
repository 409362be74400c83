import { fieldTest, type FieldTest } from '@rehearsal/metamorphic';
import { isPlainObject, joinPath } from '@rehearsal/support';

export interface BodyField {
  readonly path: string;
  readonly value: string | number | boolean;
  /** The path of what holds it. */
  readonly parent: string;
}

/** They steer the message or its reading, and say nothing to its receiver. */
const PLUMBING = ['traceparent', 'tracestate', 'specversion', '@xsi:type'];

function fieldsIn(
  value: unknown,
  names: string[],
  path: string,
  parent: string,
  isIgnored: FieldTest,
): BodyField[] {
  if (isIgnored(names)) return [];
  if (Array.isArray(value)) return fieldsIn(value[0], names, joinPath(path, 0), path, isIgnored);
  if (isPlainObject(value)) {
    // A path cannot spell a name that has a dot or a bracket in it.
    const named = Object.entries(value).filter(([name]) => /^[^.[\]]+$/.test(name));
    return named.flatMap(([name, inner]) =>
      fieldsIn(inner, [...names, name], joinPath(path, name), path, isIgnored),
    );
  }
  const isSingle = typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
  return isSingle ? [{ path, value, parent }] : [];
}

/** The single values in a body. The first item of a list stands for all of them. */
export function bodyFields(body: unknown, ignore: readonly string[]): BodyField[] {
  return fieldsIn(body, [], '', '', fieldTest('ignore', [...PLUMBING, ...ignore]));
}
