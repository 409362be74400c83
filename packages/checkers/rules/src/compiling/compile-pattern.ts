import {
  checkPattern,
  choosesMessage,
  compareValues,
  isLooseName,
  Item,
  Message,
  plainValue,
  receiversOf,
  type MessagePattern,
  type Receiver,
} from '@rehearsal/core';
import { formatValue, getField, joinPath, messageOf, nearName, REDACTED, suggest } from '@rehearsal/support';
import type { DefinitionSite } from '../definition/definition-site';
import { isRequestField, requestsIn, type RulePattern } from '../definition/label';
import { isStoredRegExp, isVariable, mapLeaves, type Path } from '../definition/pattern-leaves';
import { asAddressed, countedReceivers, type Counting } from './arrival';
import { joinBindings, keyOf, type Binding } from './bound-value';

export type Execution = NonNullable<RulePattern['execution']>;

export const EXECUTIONS: readonly string[] = ['source', 'followUp'];

const VARIABLE_NAME = /^[\p{L}_][\p{L}\p{N}_]*$/u;
const NO_MATCH: readonly Binding[] = [];
export const PLAIN_MATCH: readonly Binding[] = [[]];

interface Slot {
  readonly variable: string;
  readonly steps: readonly string[];
  readonly path: string;
}

function isPresent(value: unknown): boolean {
  return value !== undefined;
}

/** The part of a pattern that core matches: without `id` and `execution`. */
export function corePattern(pattern: RulePattern): MessagePattern {
  const fields = Object.entries(pattern).filter(([name]) => name !== 'id' && name !== 'execution');
  const requests = requestsIn(pattern).map(([field, request]) => [field, corePattern(request)] as const);
  return Object.fromEntries<unknown>([...fields, ...requests]);
}

function toSlot(variable: unknown, path: Path, site: DefinitionSite): Slot {
  if (typeof variable !== 'string' || !VARIABLE_NAME.test(variable)) {
    throw site.error(`a variable's name is a word such as orderId, not ${formatValue(variable)}.`);
  }
  const field = path.findIndex((step) => !isRequestField(step));
  if (field < 0)
    throw site.error(
      `a variable stands for a field. Bind a request as ${path.at(-1) ?? 'answers'}: { id: bind(...) }.`,
    );
  const isHeaderName = (index: number): boolean =>
    (path[field] === 'headers' || path[field] === 'trailers') && index === field + 1;
  const steps = path.map((step, index) => (isHeaderName(index) ? String(step).toLowerCase() : String(step)));
  return { variable, steps, path: path.reduce<string>(joinPath, '') };
}

function read(message: Message, { steps }: Slot, receivers?: readonly Receiver[]): unknown[] {
  const [field] = steps;
  if (receivers && (field === 'to' || field === 'toService' || field === 'group'))
    return [...new Set(receivers.map((receiver) => receiver[field]))];
  // An event goes to each of its receivers.
  if (field === 'to') return receiversOf(message);
  if (field === 'group' && message.deliveries.length > 0)
    return [...new Set(message.deliveries.map(({ group }) => group))];
  // The number of a request from before a reset is now that of another message.
  if (message.isOfEarlierStream && steps.join('.') === 'stream.id')
    return [`#${message.opener.id} at ${message.opener.time}`];
  let value: unknown = message;
  for (const step of steps) {
    value = value instanceof Message ? Reflect.get(value, step) : getField(value, step);
    if (value instanceof Item) value = value.value;
  }
  return [plainValue(value)];
}

/** A misspelt `$bind` would be taken for a payload field, and the pattern would silently match nothing. */
function refuseSlip(leaf: unknown, path: Path, site: DefinitionSite): void {
  const key = String(path.at(-1));
  const isSuspect = typeof leaf === 'string' && path.length > 1 && /^(\$\w{3,}|bind)$/.test(key);
  const near = isSuspect ? nearName(key, ['$bind', '$regex']) : undefined;
  if (near !== undefined)
    throw site.error(`"${key}" would match a field of that name. Did you mean "${near}"?`);
}

function checkOwnFields(pattern: RulePattern, site: DefinitionSite): void {
  const { id, execution } = pattern;
  if (id !== undefined && !isVariable(id)) {
    throw site.at('id').error('a message\'s id can only be bound. The payload\'s fields go under "body".');
  }
  if (execution !== undefined && !EXECUTIONS.includes(execution)) {
    const advice = suggest(String(execution), EXECUTIONS);
    throw site.at('execution').error(`there is no execution ${formatValue(execution)}. ${advice}`);
  }
  for (const [field, request] of requestsIn(pattern)) checkOwnFields(request, site.at(field));
}

function orFail<Value>(site: DefinitionSite, make: () => Value): Value {
  try {
    return make();
  } catch (error) {
    throw site.error(messageOf(error));
  }
}

export interface CompiledPattern {
  readonly variables: readonly string[];
  /** The one operation that it can match, if it names one that has no other names. */
  readonly operation?: string | undefined;
  readonly bindings: (message: Message, execution: Execution | undefined) => readonly Binding[];
}

export function compilePattern(
  pattern: RulePattern,
  site: DefinitionSite,
  counting: Counting = 'sent',
): CompiledPattern {
  checkOwnFields(pattern, site);
  const slots: Slot[] = [];
  const withTests = mapLeaves(pattern, (leaf, path) => {
    const here = site.at(...path);
    if (isStoredRegExp(leaf)) {
      here.object(leaf, ['$regex', '$flags']);
      return orFail(here, () => new RegExp(leaf.$regex, leaf.$flags));
    }
    refuseSlip(leaf, path, here);
    if (!isVariable(leaf)) return leaf;
    slots.push(toSlot(here.object(leaf, ['$bind']).$bind, path, here));
    return isPresent;
  });
  const shape = orFail(site, () => checkPattern(corePattern(withTests as RulePattern)));
  const operation =
    typeof shape.operation === 'string' && !isLooseName(shape.operation) ? shape.operation : undefined;
  const addressed = (['to', 'toService', 'group'] as const).filter((field) => field in shape);
  const isNamed = (receiver: Receiver): boolean =>
    addressed.every((field) => compareValues(shape[field], receiver[field]));

  function bindingsAt(message: Message, slot: Slot, receivers?: readonly Receiver[]): Binding[] {
    const { variable, path } = slot;
    return read(message, slot, receivers).map((value) => {
      const key = keyOf(value);
      // A part of a text may be hidden too, and two such texts would pass for equal.
      if (!key.includes(REDACTED)) return [{ variable, value, key, path }];
      const advice = 'Check the live trace, or bind a field that is not secret.';
      throw site.error(`${path} of message #${message.id} was redacted when the trace was saved. ${advice}`);
    });
  }

  return {
    variables: [...new Set(slots.map((slot) => slot.variable))],
    operation,
    bindings(recorded, execution) {
      const message = addressed.length > 0 ? asAddressed(recorded) : recorded;
      if ((pattern.execution ?? execution) !== execution || !choosesMessage(shape, message)) return NO_MATCH;
      const receivers = countedReceivers(pattern, message, counting)?.filter(isNamed);
      if (receivers?.length === 0) return NO_MATCH;
      return slots.length === 0
        ? PLAIN_MATCH
        : slots.map((slot) => bindingsAt(message, slot, receivers)).reduce(joinBindings);
    },
  };
}
