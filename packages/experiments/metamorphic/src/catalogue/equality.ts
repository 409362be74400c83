import { formatDifferences, type Difference } from '@rehearsal/core';
import { checkOptionNames, splitPath, UsageError } from '@rehearsal/support';
import type { Execution } from '../execution';
import { Expectation, HOLDS, spotting, vacuous, violated, type Finding } from '../expectation';
import { differencesBetween } from '../values/differences';
import { checkPaths, fieldTest } from '../values/field-paths';
import { fingerprint, outlineOf, type Outline } from '../values/outline';
import { isErrorReply, plainOutput } from '../values/plain-output';
import { checkTolerance, type Tolerance } from '../values/quantity';
import { findRenaming } from '../values/renaming';
import { stepsApart } from '../values/steps-apart';
import {
  checkSelector,
  fieldsInOutput,
  partOf,
  placeOf,
  requireAnswers,
  type OutputSelector,
} from './read-output';

export interface ComparisonOptions<Output = never> {
  /** The part of each output to compare. Default: all of it. */
  readonly at?: OutputSelector<Output> | undefined;
  /** Fields to leave out. A path means every field whose own path ends with it. */
  readonly ignore?: string | readonly string[] | undefined;
  /** Fields with generated ids, which may be renamed as long as equal ids stay equal and others apart. */
  readonly ids?: string | readonly string[] | undefined;
  /** For every number. Default: none. */
  readonly tolerance?: Tolerance | undefined;
}

export const COMPARISON_OPTIONS = ['at', 'ignore', 'ids', 'tolerance'];

export const RENAMED_BADLY =
  'The outputs are alike but for their ids, and no renaming turns one into the other: an id that recurs in one does not in the other.';

interface Comparison {
  readonly differences: Difference[];
  readonly hasIdConflict: boolean;
}

/** Checks the options, and gives the function that makes an outline by them. */
export function outliner({ at, ignore, ids, tolerance }: ComparisonOptions): (value: unknown) => Outline {
  checkSelector('at', at);
  checkTolerance(tolerance);
  const rules = { isIgnored: fieldTest('ignore', ignore), isId: fieldTest('ids', ids) };
  const names = typeof at === 'string' ? splitPath(at).filter((step) => !/^\d+$/.test(step)) : [];
  return (value) => outlineOf(value, rules, names);
}

function comparer(options: ComparisonOptions): (expected: unknown, received: unknown) => Comparison {
  const outline = outliner(options);
  const path = typeof options.at === 'string' ? options.at : '';
  return (expected, received) => {
    const [first, second] = [outline(expected), outline(received)];
    const idsAlone = ({ ids }: Outline): Outline[] => [{ value: null, ids }];
    return {
      differences: differencesBetween(first.value, second.value, options.tolerance, path),
      hasIdConflict: findRenaming(idsAlone(first), idsAlone(second)).conflict !== undefined,
    };
  };
}

function differ(
  headline: string,
  differences: readonly Difference[],
  [source, followUp]: readonly [Execution, Execution],
  at: OutputSelector | undefined,
): Finding {
  const depth = typeof at === 'string' ? splitPath(at).length : 0;
  const [inSource, inFollowUp] = stepsApart(differences);
  return spotting(violated(`${headline}\n${formatDifferences(differences, source.trace.redactor)}`), [
    ...inSource.map((steps) => ({ execution: source, steps: steps.slice(depth) })),
    ...inFollowUp.map((steps) => ({ execution: followUp, steps: steps.slice(depth) })),
  ]);
}

export interface EqualityOptions<Output = never> extends ComparisonOptions<Output> {
  /** What the follow-up must give, from what the source gave. Both are plain data, taken from `at`. */
  readonly map?: ((part: never) => unknown) | undefined;
}

/** The same output, with its items in the same order. */
export function equality<Output = never>(options: EqualityOptions<Output> = {}): Expectation {
  checkOptionNames('equality', options, [...COMPARISON_OPTIONS, 'map']);
  const { at, map = (part: unknown) => part } = options;
  const compare = comparer(options);
  const judge = (source: Execution, followUp: Execution): Finding => {
    const part = partOf(source, at);
    const isRefused = isErrorReply(source.output);
    if (isRefused && isErrorReply(followUp.output)) return vacuous('both were answered with an error');
    const expected = isRefused || part === undefined ? part : plainOutput(map(part as never));
    const { differences, hasIdConflict } = compare(expected, partOf(followUp, at));
    if (differences.length > 0)
      return differ(
        "The follow-up's output is not what the source's calls for:",
        differences,
        [source, followUp],
        at,
      );
    if (hasIdConflict) return violated(RENAMED_BADLY);
    const isEmpty = ['undefined', '[]', '{}'].includes(fingerprint(expected));
    return isEmpty ? vacuous(`there was nothing in ${placeOf(at)}`) : HOLDS;
  };
  return Expectation.pairwise('equality', judge, {
    outputScope: options,
    fields: fieldsInOutput(options, 'ignore', 'ids'),
  });
}

export interface DifferenceOptions<Output = never> extends ComparisonOptions<Output> {
  /** The fields that may differ, of which one must. */
  readonly in: string | readonly string[];
}

/** The outputs differ in the named fields, and in no other. */
export function difference<Output = never>(options: DifferenceOptions<Output>): Expectation {
  checkOptionNames('difference', options ?? {}, [...COMPARISON_OPTIONS, 'in']);
  const fields = checkPaths('in', options?.in ?? []);
  if (fields.length === 0)
    throw new UsageError("difference needs the fields that differ, as in difference({ in: 'status' }).");
  const compareAll = comparer(options);
  const compareRest = comparer({
    ...options,
    ignore: [...checkPaths('ignore', options.ignore ?? []), ...fields],
  });
  const judge = (source: Execution, followUp: Execution): Finding => {
    requireAnswers(source, [followUp]);
    const parts = [partOf(source, options.at), partOf(followUp, options.at)] as const;
    const { differences, hasIdConflict } = compareRest(...parts);
    if (differences.length > 0)
      return differ(
        `The outputs differ outside ${fields.join(', ')}:`,
        differences,
        [source, followUp],
        options.at,
      );
    if (hasIdConflict) return violated(RENAMED_BADLY);
    return compareAll(...parts).differences.length > 0
      ? HOLDS
      : violated(`The outputs do not differ in ${fields.join(' or ')}.`);
  };
  return Expectation.pairwise('difference', judge, {
    outputScope: options,
    fields: fieldsInOutput(options, 'ignore', 'ids', 'in'),
  });
}
