import { formatValue } from '@rehearsal/support';
import type { SimpleType, ValueConstraint } from './schema/components';
import { sameValue } from './simple/facet-checks';
import { Invalid, simpleCodec } from './simple/simple-codec';

/** The plain value of a default or a fixed value. */
export function constrainedValue(type: SimpleType, { text, scope }: ValueConstraint): unknown {
  const value = simpleCodec(type).read(text, scope);
  return value instanceof Invalid ? value.attempt : value;
}

export function fixedValueProblem(
  type: SimpleType,
  constraint: ValueConstraint,
  value: unknown,
): string | undefined {
  if (!constraint.fixed) return undefined;
  const fixed = constrainedValue(type, constraint);
  if (sameValue(fixed, value, simpleCodec(type).primitive)) return undefined;
  return `is fixed at ${formatValue(fixed)}, but got ${formatValue(value)}`;
}
