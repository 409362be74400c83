import { Redactor } from '@rehearsal/core';
import { checkOptionNames, checkPositive, formatValue, isPlainObject, UsageError } from '@rehearsal/support';
import type { ScalabilityFunction } from './scalability-functions';

export type ParameterValue = number | string | boolean;

/** An initial value; one with a function of its own; or a value that stays. The name heads its column. */
export type ScaledParameter =
  | number
  | {
      readonly initial: number;
      readonly scalabilityFunction?: ScalabilityFunction | undefined;
      readonly name?: string | undefined;
    }
  | { readonly fixed: ParameterValue; readonly name?: string | undefined };

/** The arguments that a body gets for these parameters. */
export type ArgumentsFor<Scale extends readonly ScaledParameter[]> = {
  -readonly [Index in keyof Scale]: Scale[Index] extends { readonly fixed: infer Value } ? Value : number;
};

export type AnyFunction = (...args: never[]) => unknown;

/** The names in a function's source, where its parameters are plain enough to tell. */
function declaredNames(body: AnyFunction): string[] {
  const [, lone, list] = /^(?:async\s+)?([\w$]+)\s*=>|^[^(]*\(([\w$\s,]*)\)/.exec(String(body)) ?? [];
  return (lone ?? list)?.match(/[\w$]+/g) ?? [];
}

export function namesOf(scale: readonly ScaledParameter[], body: AnyFunction): string[] {
  const declared = declaredNames(body);
  return scale.map((parameter, index) =>
    String(
      (typeof parameter === 'object' && parameter?.name) || (declared[index] ?? `parameter${index + 1}`),
    ),
  );
}

/** Only a fixed parameter can be a secret. The analysis needs the numbers that grow. */
export function withoutSecrets(
  values: readonly ParameterValue[],
  names: readonly string[],
  scale: readonly ScaledParameter[],
): ParameterValue[] {
  return values.map((value, place) => {
    const parameter = scale[place];
    const isFixed = typeof parameter === 'object' && 'fixed' in parameter;
    return isFixed ? (new Redactor().value(value, names[place]) as ParameterValue) : value;
  });
}

export function checkFunction(name: string, given: ScalabilityFunction): ScalabilityFunction {
  if (typeof given === 'function') return given;
  throw new UsageError(
    `${name} must be a function of the initial value and the step, such as LinearIncrease, not ${formatValue(given)}.`,
  );
}

/** Checks a parameter, and returns its value as a function of the step. */
export function seriesOf(
  parameter: ScaledParameter,
  name: string,
  common: ScalabilityFunction,
): (step: number) => ParameterValue {
  const given = typeof parameter === 'number' ? { initial: parameter } : parameter;
  const isObject: boolean = isPlainObject(given);
  if (!isObject) {
    throw new UsageError(
      `The scale of ${name} must be a number, { initial, scalabilityFunction } or { fixed }, not ${formatValue(given)}.`,
    );
  }
  if ('fixed' in given) {
    checkOptionNames(`The fixed parameter ${name}`, given, ['fixed', 'name']);
    const { fixed } = given;
    if (Number.isFinite(fixed) || typeof fixed === 'string' || typeof fixed === 'boolean') return () => fixed;
    throw new UsageError(
      `The fixed value of ${name} must be a number, a string or a boolean, not ${formatValue(fixed)}.`,
    );
  }
  checkOptionNames(`The scale of ${name}`, given, ['initial', 'scalabilityFunction', 'name']);
  const initial = checkPositive(`The initial value of ${name}`, given.initial);
  const grow = checkFunction(`The scalabilityFunction of ${name}`, given.scalabilityFunction ?? common);
  return (step) => checkPositive(`The value of ${name} at step ${step}`, grow(initial, step));
}
