import { compareDecimals, exactNumber, formatValue, isDecimalString, suggest } from '@rehearsal/support';
import type { DefinitionSite } from '../definition/definition-site';
import type { Guard } from '../definition/rule-definition';
import { keyOf, type Values } from './bound-value';

const OPERAND = String.raw`("[^"]*"|'[^']*'|[-+]?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|[\p{L}_][\p{L}\p{N}_]*)`;
const COMPARISON = new RegExp(String.raw`^\s*${OPERAND}\s*(===?|!==?|<=|>=|<|>)\s*${OPERAND}\s*$`, 'u');
const WORDS = new Map([
  ['true', true],
  ['false', false],
  ['null', null],
]);
const INSTANT = /^\d{4}-\d\d-\d\dT.*(Z|[+-]\d\d:\d\d)$/;

type Operand = { readonly variable: string } | { readonly constant: unknown };

export interface CompiledGuard {
  readonly text: string;
  readonly site: DefinitionSite;
  /** It can be judged once these have values. */
  readonly uses: readonly string[];
  readonly constants: readonly unknown[];
  readonly holds: (values: Values) => boolean;
}

function parseOperand(text: string): Operand {
  if (/^["']/.test(text)) return { constant: text.slice(1, -1) };
  if (/^[-+\d]/.test(text)) return { constant: exactNumber(text) };
  return WORDS.has(text) ? { constant: WORDS.get(text) } : { variable: text };
}

function isInstant(value: unknown): boolean {
  return typeof value === 'string' && INSTANT.test(value) && !Number.isNaN(Date.parse(value));
}

/** What a date-time has beyond the milliseconds that `Date` keeps, as a share of one. */
function finerPart(instant: string): number {
  return Number(`0.${/\.\d{3}(\d+)/.exec(instant)?.[1] ?? 0}`);
}

/** Negative, zero or positive; NaN for values that have no order. Numbers may be text, as in a header. */
function compare(left: unknown, right: unknown): number {
  if (typeof left === 'number' && typeof right === 'number') return left === right ? 0 : left - right;
  const isScalar = (value: unknown): value is string | number | bigint =>
    ['string', 'number', 'bigint'].includes(typeof value);
  if (!isScalar(left) || !isScalar(right)) return NaN;
  const asDecimals = compareDecimals(left, right);
  if (!Number.isNaN(asDecimals) || typeof left !== 'string' || typeof right !== 'string') return asDecimals;
  if (isInstant(left) && isInstant(right))
    return Date.parse(left) - Date.parse(right) || finerPart(left) - finerPart(right);
  return Number(left > right) - Number(left < right);
}

function isEqual(left: unknown, right: unknown): boolean {
  const isNumeric = (value: unknown): boolean => typeof value === 'number' || isDecimalString(value);
  const hasSpellings = isNumeric(left) || isNumeric(right) || (isInstant(left) && isInstant(right));
  return hasSpellings ? compare(left, right) === 0 : keyOf(left) === keyOf(right);
}

function test(left: unknown, operator: string, right: unknown): boolean {
  if (operator.startsWith('=')) return isEqual(left, right);
  if (operator.startsWith('!')) return !isEqual(left, right);
  const order = compare(left, right);
  return (operator.endsWith('=') && order === 0) || (operator.startsWith('<') ? order < 0 : order > 0);
}

function compileFunction(
  guard: Exclude<Guard, string>,
  variables: readonly string[],
  site: DefinitionSite,
): CompiledGuard {
  const refuseUnbound: ProxyHandler<Record<string, unknown>> = {
    get(values, name) {
      if (typeof name === 'symbol' || name in values || name === 'toJSON')
        return Reflect.get(values, name) as unknown;
      throw site.error(`the variable "${name}" is never bound. ${suggest(name, variables)}`);
    },
  };
  return {
    text: guard.name === '' || guard.name === 'where' ? 'the guard function' : `${guard.name}()`,
    site,
    uses: variables,
    constants: [],
    holds(values) {
      const plain = Object.fromEntries(variables.map((name) => [name, values.get(name)?.value]));
      const answer: unknown = guard(new Proxy(plain, refuseUnbound));
      if (typeof answer === 'boolean') return answer;
      throw site.error(`a guard must return true or false, not ${formatValue(answer)}.`);
    },
  };
}

/** `variables` are all that the scenario binds; a function may read any of them. */
export function compileGuard(
  guard: Guard,
  variables: readonly string[],
  site: DefinitionSite,
): CompiledGuard {
  if (typeof guard === 'function') return compileFunction(guard, variables, site);
  const [, leftText, operator, rightText] = (typeof guard === 'string' && COMPARISON.exec(guard)) || [];
  if (leftText === undefined || operator === undefined || rightText === undefined) {
    const form = 'two variables or constants around ==, !=, <, <=, > or >=, such as "paid >= due"';
    throw site.error(`cannot read the guard ${formatValue(guard)}. Write ${form}.`);
  }
  const [left, right] = [parseOperand(leftText), parseOperand(rightText)];
  const valueOf = (operand: Operand, values: Values): unknown =>
    'variable' in operand ? values.get(operand.variable)?.value : operand.constant;
  return {
    text: `${leftText} ${operator} ${rightText}`,
    site,
    uses: [left, right].flatMap((operand) => ('variable' in operand ? [operand.variable] : [])),
    constants: [left, right].flatMap((operand) => ('constant' in operand ? [operand.constant] : [])),
    holds: (values) => test(valueOf(left, values), operator, valueOf(right, values)),
  };
}
