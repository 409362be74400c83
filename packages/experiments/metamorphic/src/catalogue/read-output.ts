import { formatValue, isPlainObject, splitPath, UsageError, valueAt } from '@rehearsal/support';
import { NotApplicable, type Execution } from '../execution';
import { Misfit, type FieldUse } from '../expectation';
import { checkPaths, valuesAt } from '../values/field-paths';
import { isErrorReply, plainOutput } from '../values/plain-output';
import { Quantity } from '../values/quantity';

/** A part of an output: its path, or a function of the output as `run` gave it. */
export type OutputSelector<Output = never> = string | ((output: Output) => unknown);

export function checkSelector<Given extends OutputSelector | undefined>(
  option: string,
  selector: Given,
): Given {
  if (['undefined', 'string', 'function'].includes(typeof selector)) return selector;
  throw new UsageError(`${option} takes a field's path or a function, not ${formatValue(selector, 80)}.`);
}

/** The paths among these options, for the check of their names. A function's part may have names of its own making. */
export function fieldsInOutput(
  options: { readonly at?: OutputSelector | undefined },
  ...names: string[]
): FieldUse[] {
  if (typeof options.at === 'function') return [];
  return ['at', ...names].map((option) => {
    const given = (options as Record<string, OutputSelector | readonly string[] | undefined>)[option] ?? [];
    const paths = typeof given === 'function' ? [] : checkPaths(option, given);
    return { option, paths, read: ({ output }) => plainOutput(output) };
  });
}

/** With its secrets hidden. */
export function show({ trace }: Execution, value: unknown, path = ''): string {
  return value === undefined ? 'nothing' : formatValue(trace.redactor.value(value, path));
}

/** Says where a reason speaks of. */
export function placeOf(at: OutputSelector | undefined): string {
  return typeof at === 'string' ? `"${at}"` : 'the output';
}

export function partOf({ output }: Execution, at: OutputSelector | undefined): unknown {
  if (isErrorReply(output) || at === undefined) return plainOutput(output);
  if (typeof at === 'function') return plainOutput(at(output as never));
  const plain = plainOutput(output);
  const direct = valueAt(plain, at);
  if (direct !== undefined || splitPath(at).length === 0) return direct;
  const gathered = valuesAt(plain, at);
  return gathered.length === 0 ? undefined : gathered;
}

/** An error in the source leaves nothing to compare with; one in a follow-up alone is a violation. */
export function requireAnswers(source: Execution, followUps: readonly Execution[]): void {
  if (isErrorReply(source.output)) throw new NotApplicable('the source was answered with an error');
  const refused = followUps.find(({ output }) => isErrorReply(output));
  if (refused)
    throw new Misfit(
      `The follow-up was answered with an error: ${show(refused, plainOutput(refused.output))}`,
    );
}

/** A list that is left out is empty. Without `at`, the output is the list, or has only one. */
export function listOf(execution: Execution, at: OutputSelector | undefined): unknown[] {
  const part = partOf(execution, at) ?? [];
  if (Array.isArray(part)) return part;
  const fields = at === undefined && isPlainObject(part) ? Object.values(part) : undefined;
  const lists = fields?.filter((field): field is unknown[] => Array.isArray(field));
  if (lists?.length === 1 || fields?.length === 0) return lists?.[0] ?? [];
  const advice = at === undefined ? ' Say where the list is, with "at".' : '';
  throw new Misfit(`Expected a list in ${placeOf(at)}, but found ${show(execution, part)}.${advice}`);
}

/** The sum of the numbers in `value`, which is one, or lists of them. Undefined if it has anything else. */
export function sumOf(value: unknown): Quantity | undefined {
  const parts = [value].flat(Infinity).map((part) => Quantity.of(part));
  return parts.every((part) => part !== undefined) ? Quantity.sum(parts) : undefined;
}
