import { element, orderOf, simpleType } from '../schema-text';
import type { Construct } from './construct';

interface Texts {
  readonly both: readonly (readonly [unknown, string])[];
  readonly read?: readonly (readonly [string, unknown])[];
  readonly written?: readonly (readonly [unknown, string])[];
  /** Values and texts, each with the start of its violation. */
  readonly refused?: readonly (readonly [unknown, string])[];
  readonly invalid?: readonly (readonly [string, string])[];
}

/** A case for one field `v`, of a built-in type or of a definition. */
export function simple(name: string, texts: Texts, definition?: string): Construct {
  const xml = (text: string): string => `<v>${text}</v>`;
  return {
    name,
    schema: orderOf(element('v', definition === undefined ? name : simpleType(definition))),
    both: texts.both.map(([v, text]) => [{ v }, xml(text)]),
    read: texts.read?.map(([text, v]) => [xml(text), { v }]),
    written: texts.written?.map(([v, text]) => [{ v }, xml(text)]),
    refused: texts.refused?.map(([v, problem]) => [{ v }, `v: ${problem}`]),
    invalid: texts.invalid?.map(([text, problem]) => [xml(text), `v: ${problem}`]),
  };
}

/** A case whose valid texts are their own values. */
export function verbatim(
  name: string,
  valid: string[],
  invalid: string[],
  problem: string,
  definition?: string,
): Construct {
  const wrong = invalid.map((text) => [text, problem] as const);
  return simple(
    name,
    { both: valid.map((text) => [text, text]), refused: wrong, invalid: wrong },
    definition,
  );
}
