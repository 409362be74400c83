import {
  formatValue,
  isPlainObject,
  mapFields,
  splitPath,
  UsageError,
  valueAt,
  withValueAt,
} from '@rehearsal/support';
import { NotApplicable, type Random } from '../execution';
import { checkPaths } from '../values/field-paths';
import { fingerprint } from '../values/outline';
import { unpaired } from '../values/pair-up';
import { Quantity } from '../values/quantity';

/** A `followUp` from the catalogue. Where it would change nothing, the case is skipped. */
export interface Transformation {
  <Input>(input: Input, source: unknown, random: Random): Input;
  /** @internal For one that makes choices: whether some choice turns `input` into `other`. */
  readonly leadsTo?: ((input: unknown, other: unknown) => boolean) | undefined;
}

export function checkPath(owner: string, path: string): string {
  if (typeof path === 'string') return path;
  throw new UsageError(
    `${owner} takes a field's path first, not ${formatValue(path, 80)}. '' is the whole input.`,
  );
}

export function checkChoices<Choice>(owner: string, choices: readonly Choice[]): readonly Choice[] {
  const isList: boolean = Array.isArray(choices);
  if (isList && choices.length > 0) return choices;
  throw new UsageError(`${owner} takes a list of values to choose from, not ${formatValue(choices, 80)}.`);
}

export function skip(path: string, problem: string): never {
  throw new NotApplicable(`${path === '' ? 'the input' : `"${path}"`} ${problem}`);
}

function isSame(one: unknown, other: unknown): boolean {
  return fingerprint(one) === fingerprint(other);
}

function changed<Input>(input: Input, next: unknown): Input {
  if (isSame(input, next)) throw new NotApplicable('the follow-up would be the same as the source');
  return next as Input;
}

/** Changes the value at one path. `fits` recognises the values that `change` can give. */
function changing(
  path: string,
  change: (old: unknown, random: Random) => unknown,
  fits: (old: unknown, other: unknown) => boolean,
): Transformation {
  const transform = <Input>(input: Input, _source: unknown, random: Random): Input =>
    changed(input, withValueAt(input, path, change(valueAt(input, path), random)));
  const leadsTo = (input: unknown, other: unknown): boolean => {
    const next = valueAt(other, path);
    return (
      !isSame(input, other) &&
      fits(valueAt(input, path), next) &&
      isSame(withValueAt(input, path, next), other)
    );
  };
  return Object.assign(transform, { leadsTo });
}

function listAt(path: string, value: unknown, least: number): unknown[] {
  if (!Array.isArray(value)) return skip(path, 'is not a list');
  return value.length >= least ? (value as unknown[]) : skip(path, `has fewer than ${least} items`);
}

/** The item whose removal from `longer` leaves `shorter`, as a list of none or one. */
function oneMore(longer: unknown, shorter: unknown): unknown[] {
  if (!Array.isArray(longer) || !Array.isArray(shorter) || longer.length !== shorter.length + 1) return [];
  const place = longer.findIndex((item, index) => index === shorter.length || !isSame(item, shorter[index]));
  return isSame(longer.toSpliced(place, 1), shorter) ? [longer[place]] : [];
}

/** Puts a list in another order. */
export function permute(path = ''): Transformation {
  const shuffle = (old: unknown, random: Random): unknown[] => {
    const shuffled = random.shuffle(listAt(path, old, 2));
    return isSame(shuffled, old) ? [...shuffled.slice(1), shuffled[0]] : shuffled;
  };
  const fits = (old: unknown, other: unknown): boolean =>
    Array.isArray(old) &&
    Array.isArray(other) &&
    old.length === other.length &&
    unpaired(old, other).length === 0;
  return changing(checkPath('permute', path), shuffle, fits);
}

/** Puts one of `choices` anywhere into a list. */
export function addElement(path: string, choices: readonly unknown[]): Transformation {
  checkChoices('addElement', choices);
  const add = (old: unknown, random: Random): unknown[] => {
    const list = listAt(path, old ?? [], 0);
    // The item first, so that it stays the same while the list shrinks.
    const item = random.pick(choices);
    return list.toSpliced(random.integer(0, list.length), 0, item);
  };
  const fits = (old: unknown, other: unknown): boolean =>
    oneMore(other, old ?? []).some((item) => choices.some((choice) => isSame(choice, item)));
  return changing(checkPath('addElement', path), add, fits);
}

/** Takes any one item out of a list. */
export function removeElement(path = ''): Transformation {
  const remove = (old: unknown, random: Random): unknown[] => {
    const list = listAt(path, old, 0);
    return list.length === 0 ? skip(path, 'is empty') : list.toSpliced(random.integer(0, list.length - 1), 1);
  };
  return changing(checkPath('removeElement', path), remove, (old, other) => oneMore(old, other).length > 0);
}

/** Sets a field that the source leaves out, to one of `choices`. */
export function addFilter(path: string, choices: readonly unknown[]): Transformation {
  checkChoices('addFilter', choices);
  return changing(
    checkPath('addFilter', path),
    (old, random) => (old === undefined ? random.pick(choices) : skip(path, 'is set already')),
    (old, other) => old === undefined && choices.some((choice) => isSame(choice, other)),
  );
}

function multiplied(value: unknown, [step, ...rest]: readonly string[], factor: Quantity): unknown {
  if (Array.isArray(value)) {
    const isPosition = /^\d+$/.test(step ?? '');
    if (!isPosition)
      return value.map((item) => multiplied(item, step === undefined ? [] : [step, ...rest], factor));
    return value.map((item: unknown, index) =>
      index === Number(step) ? multiplied(item, rest, factor) : item,
    );
  }
  if (step !== undefined) {
    return isPlainObject(value)
      ? mapFields(value, (field, name) => (name === step ? multiplied(field, rest, factor) : field))
      : value;
  }
  return Quantity.of(value)?.times(factor).inPlaceOf(value) ?? value;
}

/** Multiplies the numbers at the paths, in decimal: three times 0.1 is 0.3. A path may lead through lists. */
export function scale(paths: string | readonly string[], factor: number): Transformation {
  const all = checkPaths('scale', paths).map(splitPath);
  const times = Quantity.of(factor);
  if (times === undefined)
    throw new UsageError(`scale takes a number to multiply by, not ${formatValue(factor, 80)}.`);
  return (input) =>
    changed(
      input,
      all.reduce<unknown>((value, steps) => multiplied(value, steps, times), input),
    );
}

/** Adds `amount` to the number at the path, in decimal. */
export function shift(path: string, amount: number): Transformation {
  checkPath('shift', path);
  const step = Quantity.of(amount);
  if (step === undefined)
    throw new UsageError(`shift takes a number to add, not ${formatValue(amount, 80)}.`);
  return (input) => {
    const old = valueAt(input, path);
    const sum = Quantity.sum([Quantity.of(old) ?? skip(path, 'is not a number'), step]);
    return changed(input, withValueAt(input, path, sum.inPlaceOf(old)));
  };
}

/** Turns true into false, and false into true. */
export function flip(path: string): Transformation {
  checkPath('flip', path);
  return (input) => {
    const old = valueAt(input, path);
    return changed(
      input,
      withValueAt(input, path, typeof old === 'boolean' ? !old : skip(path, 'is not a Boolean')),
    );
  };
}

/** Puts a list in the opposite order. */
export function reverse(path = ''): Transformation {
  checkPath('reverse', path);
  return (input) =>
    changed(input, withValueAt(input, path, listAt(path, valueAt(input, path), 2).toReversed()));
}

/** Exchanges the values of two fields. */
export function swap(one: string, other: string): Transformation {
  checkPaths('swap', [one, other]);
  return (input) => {
    const [first, second] = [one, other].map((path) => {
      const value = valueAt(input, path);
      return value === undefined ? skip(path, 'is not set') : value;
    });
    return changed(input, withValueAt(withValueAt(input, one, second), other, first));
  };
}
