import type { AnyFunction, ScalabilityFunction, ScaledParameter } from '@rehearsal/scalability';
import { UsageError } from '@rehearsal/support';
import { notesOn } from './method-notes';

/** A parameter's entry of `scale`. Parameter decorators exist only with `experimentalDecorators`. */
export function Scale(initial: ScaledParameter): ParameterDecorator;
export function Scale(initial: number, scalabilityFunction: ScalabilityFunction): ParameterDecorator;
export function Scale(
  initial: ScaledParameter,
  scalabilityFunction?: ScalabilityFunction,
): ParameterDecorator {
  // eslint-disable-next-line prefer-rest-params -- without parentheses it is itself called as the decorator
  if (typeof arguments[2] === 'number')
    throw new UsageError('@Scale needs an initial value, as in @Scale(20).');
  return (owner, key, position) => {
    if (key === undefined)
      throw new UsageError('@Scale belongs on the parameters of a @ScalabilityTest method.');
    notesOn(Reflect.get(owner, key) as AnyFunction).scale[position] =
      scalabilityFunction === undefined ? initial : { initial: initial as number, scalabilityFunction };
  };
}
