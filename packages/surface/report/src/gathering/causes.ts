import { stripVTControlCharacters } from 'node:util';
import { citedBy, type Message } from '@rehearsal/core';
import type { Observation } from '../observation';
import { textOf } from './failure-text';

/** A shorter text turns up in a failure by chance. */
const SHORTEST_QUOTATION = 6;
/** A test runner may cut a long one. */
const LONGEST_QUOTATION = 300;
const MOST_CAUSES = 10;

/** What a test's failures speak of. */
export interface Causes {
  /** The checks and errors whose texts they repeat. */
  readonly quoted: ReadonlySet<Observation>;
  readonly cited: readonly Message[];
}

interface Quotation {
  readonly observation: Observation;
  readonly text: string;
}

/** A test runner colours, indents and escapes what it quotes, and marks its blanks. */
export function bare(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\p{L}\p{N}]+/gu, '');
}

function sayingOf(observation: Observation): string {
  switch (observation.kind) {
    case 'matcher':
    case 'model':
      return observation.text;
    case 'rule':
    case 'relation':
      return observation.result.message;
    case 'scalability':
      return String(observation.result);
    case 'error':
      return String(observation.error.message);
    default:
      return '';
  }
}

/** The latest come first. Of those that say the same, the test failed at the last, and went on after the others. */
function quotationsOf(observations: readonly Observation[]): Quotation[] {
  const byText = new Map<string, Quotation>();
  for (const observation of observations.toReversed()) {
    const text = bare(sayingOf(observation));
    const key = `${observation.kind} ${text}`;
    if (text.length >= SHORTEST_QUOTATION && !byText.has(key)) byText.set(key, { observation, text });
  }
  return [...byText.values()];
}

function withCauses(thrown: unknown, depth = 0): unknown[] {
  if (depth > MOST_CAUSES) return [];
  const { cause, errors } = Object(thrown) as { cause?: unknown; errors?: unknown };
  const inner = [
    ...(cause ? [cause] : []),
    ...(Array.isArray(errors) && depth < 2 ? (errors as unknown[]) : []),
  ];
  return [thrown, ...inner.flatMap((error) => withCauses(error, depth + 1))];
}

/**
 * A text that is only a piece of a longer one of its kind is not quoted. Nor is an error within any longer text,
 * since a timeline may hold the very reply that an error, long caught, repeated.
 */
function quotedIn(failure: string, quotations: readonly Quotation[]): Observation[] {
  const rests = new Map<Observation['kind'], string>();
  const quoted = new Set<Observation>();
  const seek = ({ observation, text }: Quotation): void => {
    const restOf = (kind: Observation['kind']): string => rests.get(kind) ?? failure;
    if (!restOf(observation.kind).includes(text)) return;
    quoted.add(observation);
    for (const kind of [observation.kind, 'error'] as const)
      rests.set(kind, restOf(kind).replaceAll(text, ' '));
  };
  for (const whole of quotations.toSorted((one, other) => other.text.length - one.text.length)) seek(whole);
  for (const { observation, text } of quotations)
    seek({ observation, text: text.slice(0, LONGEST_QUOTATION) });
  return [...quoted];
}

/** It goes by texts where it must, so a failure may be a copy of an error, or only repeat it as `.not.toThrow()` does. */
export function causesOf(thrown: readonly unknown[], observations: readonly Observation[]): Causes {
  const quotations = thrown.length === 0 ? [] : quotationsOf(observations);
  const found = thrown.map((failure) => {
    const text = withCauses(failure).map((error) => bare(textOf(error)));
    const quoted = quotedIn(text.join(' '), quotations);
    const own = citedBy(failure);
    const errors = own.length > 0 ? [] : quoted.flatMap((one) => (one.kind === 'error' ? [one.error] : []));
    return { quoted, cited: [...own, ...errors.flatMap(citedBy)] };
  });
  return {
    quoted: new Set(found.flatMap(({ quoted }) => quoted)),
    cited: found.flatMap(({ cited }) => cited),
  };
}
