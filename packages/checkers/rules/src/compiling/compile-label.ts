import { PATTERN_FIELDS, type Message } from '@rehearsal/core';
import { formatValue, isPlainObject, nearName } from '@rehearsal/support';
import type { DefinitionSite } from '../definition/definition-site';
import type { Label } from '../definition/label';
import { asksFate, countedReceivers, type Counting } from './arrival';
import { joinBindings, keyOf, type Binding, type Values } from './bound-value';
import { compilePattern, PLAIN_MATCH, type CompiledPattern, type Execution } from './compile-pattern';

const CONNECTIVES = ['anyOf', 'allOf', 'not'];
const KEYS = [...PATTERN_FIELDS, ...CONNECTIVES, 'execution', 'id'];

export interface CompiledLabel {
  readonly source: Label;
  readonly site: DefinitionSite;
  readonly counting: Counting;
  /** The variables to which every message with this label gives a value. */
  readonly binds: readonly string[];
  /** All of its variables, including those under `not` or in only some branches of `anyOf`. */
  readonly uses: readonly string[];
  /** Whether `bindings` tells the whole truth. If not, it tells what may hold, and `holds` decides. */
  readonly isExact: boolean;
  readonly operation?: CompiledPattern['operation'];
  readonly bindings: CompiledPattern['bindings'];
  /** `values` must have all of `uses`. */
  readonly holds: (message: Message, execution: Execution | undefined, values: Values) => boolean;
}

type Meaning = Omit<CompiledLabel, 'source' | 'site' | 'counting'>;

function union(lists: readonly (readonly string[])[]): string[] {
  return [...new Set(lists.flat())];
}

function patternMeaning({ variables, operation, bindings }: CompiledPattern): Meaning {
  return {
    binds: variables,
    uses: variables,
    isExact: true,
    operation,
    bindings,
    holds: (message, execution, values) =>
      bindings(message, execution).some((binding) =>
        binding.every(({ variable, key }) => values.get(variable)?.key === key),
      ),
  };
}

function conjunction(parts: readonly Meaning[]): Meaning {
  return {
    binds: union(parts.map((part) => part.binds)),
    uses: union(parts.map((part) => part.uses)),
    isExact: parts.every((part) => part.isExact),
    operation: parts.find((part) => part.operation !== undefined)?.operation,
    bindings: (message, execution) =>
      parts.reduce(
        (found, part) =>
          found.length === 0 ? found : joinBindings(found, part.bindings(message, execution)),
        PLAIN_MATCH,
      ),
    holds: (...given) => parts.every((part) => part.holds(...given)),
  };
}

function disjunction(parts: readonly Meaning[]): Meaning {
  const uses = union(parts.map((part) => part.uses));
  const binds = uses.filter((variable) => parts.every((part) => part.binds.includes(variable)));
  const identify = (binding: Binding): string =>
    keyOf(binds.map((name) => binding.find(({ variable }) => variable === name)?.key));
  return {
    binds,
    uses,
    isExact: binds.length === uses.length && parts.every((part) => part.isExact),
    bindings(message, execution) {
      const found = parts
        .flatMap((part) => part.bindings(message, execution))
        .map((binding) => binding.filter(({ variable }) => binds.includes(variable)));
      return found.length < 2
        ? found
        : [...new Map(found.map((binding) => [identify(binding), binding])).values()];
    },
    holds: (...given) => parts.some((part) => part.holds(...given)),
  };
}

function negation(part: Meaning): Meaning {
  const isExact = part.uses.length === 0;
  return {
    binds: [],
    uses: part.uses,
    isExact,
    bindings: (message, execution) =>
      isExact && part.bindings(message, execution).length > 0 ? [] : PLAIN_MATCH,
    holds: (...given) => !part.holds(...given),
  };
}

/** True of every message that counts. */
function anyMessage(counting: Counting): Meaning {
  return patternMeaning({
    variables: [],
    bindings: (message) =>
      message.isProbe || countedReceivers({}, message, counting)?.length === 0 ? [] : PLAIN_MATCH,
  });
}

function partsOf(labels: readonly Label[], site: DefinitionSite, counting: Counting): Meaning[] {
  if (site.list(labels).length === 0) throw site.error('give at least one label.');
  return labels.map((label, index) => meaningOf(label, site.at(index), counting));
}

function meaningOf(label: Label, site: DefinitionSite, counting: Counting): Meaning {
  if (label === true) return anyMessage(counting);
  const given: unknown = label;
  if (!isPlainObject(given)) {
    throw site.error(
      `a label is a pattern such as { operation: "pay" }, or true, not ${formatValue(label)}.`,
    );
  }
  const keys = Object.keys(label);
  for (const key of keys) {
    const near = KEYS.includes(key) ? undefined : nearName(key, KEYS);
    if (near !== undefined) {
      throw site.at(key).error(`a label has no key "${key}". Did you mean "${near}"?`);
    }
    if (CONNECTIVES.includes(key) && keys.length > 1) {
      throw site.error(`"${key}" must be the only key of its label. Join it to the others with allOf.`);
    }
  }
  if ('anyOf' in label) return disjunction(partsOf(label.anyOf, site.at('anyOf'), counting));
  if ('allOf' in label) {
    const each = counting === 'sent' || asksFate(label) ? 'sent' : counting;
    return conjunction(partsOf(label.allOf, site.at('allOf'), each));
  }
  if ('not' in label)
    return conjunction([negation(meaningOf(label.not, site.at('not'), 'sent')), anyMessage(counting)]);
  return patternMeaning(compilePattern(label, site, counting));
}

export function compileLabel(
  source: Label,
  site: DefinitionSite,
  counting: Counting = 'sent',
): CompiledLabel {
  return { ...meaningOf(source, site, counting), source, site, counting };
}
