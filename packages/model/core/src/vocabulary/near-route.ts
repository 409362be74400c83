import { inferTemplate, withUpperCaseMethod } from '../patterns/path-template';
import { slipFor } from './slip';

function stepsOf(name: string): string[] {
  return inferTemplate(withUpperCaseMethod(name)).replace(/\/$/, '').split('/');
}

function isSlipFor(name: string, known: string): boolean {
  const [given, own] = [stepsOf(name.replace(/\?.*/, '')), stepsOf(known)];
  if (given[0] !== own[0]) return false;
  // With the base path in front, which is no part of an operation's name.
  if (given.length > own.length)
    return (
      own.length > 1 &&
      /^(api|v\d+)$/.test(given[1] ?? '') &&
      own.slice(1).every((step, at) => step.includes('{') || step === given.at(at + 1 - own.length))
    );
  if (given.length < own.length) return false;
  const differing = given.flatMap((step, at) =>
    step === own[at] || step.includes('{') ? [] : [slipFor(step, [own[at] ?? ''])],
  );
  // `/charges/7` is no slip for `/charges/8`, but `/charges/7?` and `/charges/7/` are.
  if (differing.length === 0) return name.includes('?') || name.endsWith('/') !== known.endsWith('/');
  return !differing.includes(undefined);
}

/** Where no contract lists the calls, the known one that a method and path is a slip for. */
export function nearRoute(name: string, known: readonly string[]): string | undefined {
  return known.find((one) => isSlipFor(name, one));
}
