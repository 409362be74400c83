import { valueAt, withValueAt } from '@rehearsal/support';
import type { Random } from '../execution';
import { Quantity } from '../values/quantity';
import { checkChoices, checkPath, skip } from './transformations';

/** `followUps` from the catalogue. */
export type Split = <Input>(input: Input, source: unknown, random: Random) => Input[];

function inTwo(path: string, whole: unknown, random: Random): unknown[] {
  if (Array.isArray(whole)) {
    if (whole.length < 2) return skip(path, 'has fewer than 2 items');
    const cut = random.integer(1, whole.length - 1);
    return [whole.slice(0, cut), whole.slice(cut)];
  }
  const amount = Quantity.of(whole) ?? skip(path, 'is neither a list nor a number');
  const part = amount.part(random.next()) ?? skip(path, 'is too small to split');
  return [part, amount.minus(part)].map((share) => share.inPlaceOf(whole));
}

/** Cuts a list or an amount in two. With `values`, it sets a filter that the source leaves out to each in turn. */
export function split(path = '', values?: readonly unknown[]): Split {
  checkPath('split', path);
  if (values !== undefined) checkChoices('split', values);
  return <Input>(input: Input, _source: unknown, random: Random) => {
    const whole = valueAt(input, path);
    if (values && whole !== undefined) return skip(path, 'is set already');
    return (values ?? inTwo(path, whole, random)).map((part) => withValueAt(input, path, part) as Input);
  };
}
