import { getField, isPlainObject, splitPath, valueAt } from '@rehearsal/support';
import { listOf, partOf } from '../catalogue/read-output';
import type { Execution } from '../execution';
import type { OutputScope } from '../expectation';
import type { Counterexample } from '../relation-result';
import { differencesBetween } from '../values/differences';
import { fieldTest } from '../values/field-paths';
import { fingerprint } from '../values/outline';
import { isErrorReply, plainOutput } from '../values/plain-output';
import { stepsApart } from '../values/steps-apart';
import { groundsOf } from './grounds';

type Steps = readonly string[];

/** Which fields of an input or an output matter to a counterexample. */
export interface ComparedFields {
  readonly isCompared: (steps: Steps) => boolean;
  /** Those that break the relation; or, where that is not known, those that differ. */
  readonly differing: readonly Steps[];
}

/** Where the compared part is in an output. A path that leads through a list gathers it from several places. */
interface Places {
  readonly roots: readonly Steps[];
  readonly isGathered: boolean;
}

const isIndex = (step: string): boolean => /^\d+$/.test(step);

function gather(value: unknown, path: Steps, above: Steps): Steps[] {
  const [step, ...rest] = path;
  if (step === undefined) return value === undefined ? [] : [above];
  if (Array.isArray(value) && !isIndex(step))
    return value.flatMap((item, place) => gather(item, path, [...above, String(place)]));
  return gather(getField(value, step), rest, [...above, step]);
}

function find(value: unknown, wanted: string, above: Steps): Steps[] {
  if (!Array.isArray(value) && !isPlainObject(value)) return [];
  if (fingerprint(value) === wanted) return [above];
  return Object.entries(value).flatMap(([name, field]) =>
    find(field, wanted, [...above, ...splitPath(name)]),
  );
}

/** Undefined if a function made the part, and it is not plainly a piece of the output. */
function placesOf(execution: Execution, { at, isList }: OutputScope): Places | undefined {
  const output = plainOutput(execution.output);
  if (isErrorReply(execution.output) || (at === undefined && !isList))
    return { roots: [[]], isGathered: false };
  if (typeof at === 'string')
    return { roots: gather(output, splitPath(at), []), isGathered: valueAt(output, at) === undefined };
  const roots = find(output, fingerprint(isList ? listOf(execution, at) : partOf(execution, at)), []);
  return roots.length === 1 ? { roots, isGathered: false } : undefined;
}

function inOutput({ roots, isGathered }: Places, steps: Steps): readonly Steps[] {
  const [first, ...rest] = steps;
  if (first === undefined) return roots;
  const root = roots[isGathered ? Number(first) : 0];
  return root ? [[...root, ...(isGathered ? rest : steps)]] : [];
}

function comparedTest(
  { roots, isGathered }: Places,
  { key, ignore }: OutputScope,
): (steps: Steps) => boolean {
  const isIgnored = fieldTest('ignore', ignore);
  const starts = new Set(roots.map((root) => root.join('.')));
  const keySteps = typeof key === 'string' ? splitPath(key) : [];
  return (steps) => {
    const depth = [0, ...steps.map((_, place) => place + 1)].find((length) =>
      starts.has(steps.slice(0, length).join('.')),
    );
    if (depth === undefined) return false;
    const inItem = steps.slice(depth + (isGathered ? 0 : 1));
    const names = steps.filter((step) => !isIndex(step));
    return (
      keySteps.every((step, place) => inItem[place] === step) &&
      !names.some((_, place) => isIgnored(names.slice(0, place + 1)))
    );
  };
}

/** The source is held against the follow-up that broke the relation, and every follow-up against the source. */
function plainDifferences(
  { source, followUp }: Counterexample,
  execution: Execution,
  field: 'input' | 'output',
): ComparedFields {
  const other = execution === source ? followUp : source;
  const differences = differencesBetween(plainOutput(execution[field]), plainOutput(other[field]));
  return { isCompared: () => false, differing: stepsApart(differences)[0] };
}

const NONE: ComparedFields = { isCompared: () => false, differing: [] };

function ofOutput(counterexample: Counterexample, execution: Execution): ComparedFields {
  const { needs, spots = [] } = groundsOf(counterexample);
  if (needs === undefined || needs.readsMessages) return NONE;
  const scope = needs.outputScope;
  const places = scope && placesOf(execution, scope);
  if (!places) return plainDifferences(counterexample, execution, 'output');
  return {
    isCompared: comparedTest(places, scope),
    differing: spots.flatMap((spot) => (spot.execution === execution ? inOutput(places, spot.steps) : [])),
  };
}

export function comparedFields(
  counterexample: Counterexample,
  execution: Execution,
  field: 'input' | 'output',
): ComparedFields {
  try {
    return field === 'input'
      ? plainDifferences(counterexample, execution, field)
      : ofOutput(counterexample, execution);
  } catch {
    // The value has no plain form, or not the form that the expectation needs, which its reason says.
    return NONE;
  }
}
