import type { DescEnum } from '@bufbuild/protobuf';
import { listValues, type Shape } from '@rehearsal/shapes';
import { formatValue, nearName } from '@rehearsal/support';
import { INT_32, integerCheck, integerShape } from './numbers';
import type { ScalarCodec } from './value-codec';
import type { Walk } from './walk';
import { VARINT } from './wire';

const MOST_EXAMPLES = 20;
const checkNumber = integerCheck(INT_32);

/** Of several names for one number, decoding gives the first. */
export function enumCodec(desc: DescEnum): ScalarCodec<number> {
  const numbers = new Map(desc.values.map(({ name, number }) => [name, number]));
  const names = new Map<number, string>();
  for (const { name, number } of desc.values) if (!names.has(number)) names.set(number, name);
  const values = [...names.values()];

  const refuse = (value: unknown, walk: Walk): undefined => {
    const near = typeof value === 'string' ? nearName(value, numbers.keys()) : undefined;
    const hint = near === undefined ? '' : `. Did you mean "${near}"?`;
    walk.report(`must be one of ${listValues(values)}, but got ${formatValue(value, 60)}${hint}`);
  };
  const asDecoded = (value: unknown): unknown =>
    names.get(numbers.get(value as string) ?? (value as number)) ?? value;
  // The first value is the default, which a sample would leave off the wire.
  const named: Shape = { kind: 'string', name: desc.name, values, examples: values.slice(1, MOST_EXAMPLES) };
  return {
    kind: 'scalar',
    wireType: VARINT,
    zero: values[0],
    shape: desc.open
      ? { kind: 'union', name: desc.name, options: [named, integerShape(INT_32)], usual: named, asDecoded }
      : { ...named, asDecoded },
    read(input) {
      const number = input.reader.int32();
      const name = names.get(number);
      if (name === undefined && !desc.open) refuse(number, input);
      return name ?? number;
    },
    check(value, output) {
      if (typeof value !== 'number') return numbers.get(value as string) ?? refuse(value, output);
      const number = checkNumber(value, output) as number | undefined;
      if (number !== undefined && !desc.open && !names.has(number)) refuse(value, output);
      return number;
    },
    write: (number, { writer }) => writer.int32(number),
  };
}
