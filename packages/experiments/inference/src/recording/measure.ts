import type { Message, Trace } from '@rehearsal/core';
import {
  isHeartbeat,
  isLost,
  isNumeric,
  plainOutput,
  templateOf,
  type Execution,
} from '@rehearsal/metamorphic';
import { formatValue, isPlainObject, messageOf, UsageError } from '@rehearsal/support';
import type { MeasuredExecution, Measurements } from '../pairs/pair';

/** Your own numbers, by name, besides those that are found in every input, output and trace. */
export interface Features<Input = never, Output = never> {
  readonly input?: Readonly<Record<string, (input: Input) => number>> | undefined;
  /** The execution's output is plain data: for a reply, the value of its body. */
  readonly output?: Readonly<Record<string, (execution: Execution<Input, Output>) => number>> | undefined;
}

const TRACE = 'trace';

export function isOfTrace(name: string): boolean {
  return name.startsWith(`${TRACE}.`);
}

/** Lengths, sums and counts are 0 where there is nothing to count. */
export function isTally(name: string): boolean {
  return isOfTrace(name) || /(?:^|\.)(?:length|sum)$/.test(name);
}

function collect(
  value: unknown,
  steps: readonly string[],
  isInList: boolean,
  into: Map<string, number>,
): void {
  if (Array.isArray(value)) {
    collect(value.length, [...steps, 'length'], isInList, into);
    for (const item of value) collect(item, steps, true, into);
  } else if (isPlainObject(value)) {
    for (const [name, field] of Object.entries(value)) collect(field, [...steps, name], isInList, into);
  } else if ((typeof value === 'boolean' || isNumeric(value)) && Number.isFinite(Number(value))) {
    const name = (isInList ? [...steps, 'sum'] : steps).join('.') || 'value';
    into.set(name, (into.get(name) ?? 0) + Number(value));
  }
}

/** Without the fields that the trace redacts, since pairs are saved. */
function fieldsOf(value: unknown, isInList: boolean, { redactor }: Trace): Map<string, number> {
  const fields = new Map<string, number>();
  collect(redactor.value(value, 'body'), [], isInList, fields);
  return fields;
}

/** The test's own calls say nothing that the input and the output do not. */
function isBetweenServices({ from, to }: Message): boolean {
  return from !== 'test' && to !== 'test';
}

function collectMessages(trace: Trace, into: Map<string, number>): void {
  for (const message of trace.messages.filter(isBetweenServices)) {
    if (isLost(message) || isHeartbeat(message)) continue;
    const { kind, body, answers, stream } = message;
    const operation = trace.redactor.data(templateOf(message) ?? kind);
    const steps = [TRACE, operation, ...(stream ? ['frame'] : answers ? [kind] : [])];
    collect(1, [TRACE, 'count'], false, into);
    collect(1, [...steps, 'count'], false, into);
    for (const [name, value] of fieldsOf(body?.value, true, trace))
      collect(value, [...steps, name], false, into);
  }
}

function own(features: Features['input'] | Features['output'], subject: unknown): [string, number][] {
  return Object.entries<(subject: never) => number>(features ?? {}).map(
    ([name, feature]): [string, number] => {
      let value: unknown;
      try {
        value = feature(subject as never);
      } catch (error) {
        throw new UsageError(`The feature "${name}" threw: ${messageOf(error)}`, { cause: error });
      }
      if (typeof value === 'number' && Number.isFinite(value)) return [name, value];
      throw new UsageError(`The feature "${name}" must give a finite number, not ${formatValue(value, 80)}.`);
    },
  );
}

/** An execution's numbers: numeric and Boolean fields, lists' lengths and sums, and its messages' counts and sums. */
export function measure({ input, output, trace }: Execution, features: Features = {}): MeasuredExecution {
  const plain = plainOutput(output);
  const inputs = fieldsOf(plainOutput(input), false, trace);
  const outputs = fieldsOf(plain, false, trace);
  collectMessages(trace, outputs);
  const numbers = (found: Map<string, number>, added: [string, number][]): Measurements =>
    Object.fromEntries([...found, ...added]);
  return {
    input: numbers(inputs, own(features.input, input)),
    output: numbers(outputs, own(features.output, { input, output: plain, trace })),
  };
}

export function checkFeatures(features: unknown): void {
  const isTable = (table: unknown): boolean =>
    isPlainObject(table) && Object.values(table).every((feature) => typeof feature === 'function');
  const isSound =
    isPlainObject(features) &&
    Object.entries(features).every(([part, table]) => ['input', 'output'].includes(part) && isTable(table));
  if (isSound || features === undefined) return;
  throw new UsageError(
    `features takes { input, output }, each with functions by name, not ${formatValue(features, 80)}.`,
  );
}
