import type { SeededRandom } from '../../../../packages/model/support/src/runtime/seeded-random';

export { SeededRandom } from '../../../../packages/model/support/src/runtime/seeded-random';

export type Mutation = (sample: Buffer, random: SeededRandom) => Buffer;

/** Texts that readers tend to mishandle. None names a host or a file outside the sample's folder. */
export const AWKWARD_TEXTS = [
  ...['', ' ', '0', '-1', '1.5', '1e400', 'NaN', '4294967296', '99999999999999999999', 'true', 'null'],
  ...['__proto__', 'constructor', 'toString', 'length', '*', '#', '+', ':', 'a:', 'x:y:z', 'a.b.0', '.'],
  ...['%', '%zz', '(', '[', '{', '{}', '${', '${a.b}', '\\', '#/', '#/a~', 'cid:%', 'é', '\u{1f95b}'],
  ...['unbounded', 'begin', 'end', 'a b', 'x'.repeat(3000)],
];

/** Applies `change` one to three times: a sample that is still nearly right gets furthest into its reader. */
export function repeated<Value>(value: Value, random: SeededRandom, change: (value: Value) => Value): Value {
  let changed = value;
  for (let left = random.pick([1, 1, 1, 2, 3]); left > 0; left--) changed = change(changed);
  return changed;
}
