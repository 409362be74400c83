import { checkOptionNames, plural, valueAt } from '@rehearsal/support';
import type { Execution } from '../execution';
import {
  combine,
  Expectation,
  HOLDS,
  Misfit,
  spotting,
  vacuous,
  violated,
  type Finding,
} from '../expectation';
import type { Outline } from '../values/outline';
import { equalsAmong, unpaired } from '../values/pair-up';
import { plainOutput } from '../values/plain-output';
import { findRenaming } from '../values/renaming';
import { checkWord } from './check-word';
import { COMPARISON_OPTIONS, outliner, RENAMED_BADLY, type ComparisonOptions } from './equality';
import {
  checkSelector,
  fieldsInOutput,
  listOf,
  placeOf,
  requireAnswers,
  show,
  type OutputSelector,
} from './read-output';

const MOST_SHOWN = 5;

export interface ListOptions<Output = never> extends ComparisonOptions<Output> {
  /** What identifies an item. With it, nothing else of the items is compared. */
  readonly key?: OutputSelector | undefined;
}

/** One execution's items. */
interface List {
  readonly execution: Execution;
  readonly items: readonly unknown[];
  readonly outlines: readonly Outline[];
  readonly values: readonly unknown[];
}

function keyOf(execution: Execution, item: unknown, key: OutputSelector): unknown {
  const found = typeof key === 'function' ? plainOutput(key(item as never)) : valueAt(item, key);
  if (found !== undefined) return found;
  throw new Misfit(
    `This item has no ${typeof key === 'string' ? `"${key}"` : 'key'}: ${show(execution, item)}`,
  );
}

function onLists(
  name: string,
  options: ListOptions,
  more: string[],
  judge: (source: List, followUps: List[]) => Finding,
): Expectation {
  checkOptionNames(name, options, [...COMPARISON_OPTIONS, 'key', ...more]);
  const key = checkSelector('key', options.key);
  const outline = outliner(options);
  const read = (execution: Execution): List => {
    const items = listOf(execution, options.at);
    const outlines = items.map((item) => outline(key === undefined ? item : keyOf(execution, item, key)));
    return { execution, items, outlines, values: outlines.map(({ value }) => value) };
  };
  const judgeLists = (source: Execution, followUps: readonly Execution[]): Finding => {
    requireAnswers(source, followUps);
    return judge(read(source), followUps.map(read));
  };
  return new Expectation(name, judgeLists, {
    outputScope: { ...options, isList: true },
    fields: fieldsInOutput(options, 'ignore', 'ids'),
  });
}

/** A violation that lists the items at these places, if there are any. */
function complain(
  { execution, items }: List,
  places: readonly number[],
  headline: (count: string) => string,
  followUp?: List,
): Finding | undefined {
  if (places.length === 0) return undefined;
  const lines = places.slice(0, MOST_SHOWN).map((place) => `  ${show(execution, items[place])}`);
  if (places.length > MOST_SHOWN) lines.push(`  and ${places.length - MOST_SHOWN} more`);
  return spotting(
    violated([headline(plural(places.length, 'item')), ...lines].join('\n'), followUp?.execution),
    places.map((place) => ({ execution, steps: [String(place)] })),
  );
}

function unlessEmpty({ items }: List, { at }: ListOptions): Finding {
  return items.length > 0 ? HOLDS : vacuous(`the list in ${placeOf(at)} was empty`);
}

function placesWhere<Value>(values: readonly Value[], test: (value: Value) => boolean): number[] {
  return values.flatMap((value, place) => (test(value) ? [place] : []));
}

const EXTRA = (count: string): string => `The follow-up has ${count} that the source lacks:`;

/** The same items, in any order. */
export function equivalence<Output = never>(options: ListOptions<Output> = {}): Expectation {
  const { tolerance } = options;
  const judge = (source: List, followUp: List): Finding =>
    complain(followUp, unpaired(followUp.values, source.values, tolerance), EXTRA, followUp) ??
    complain(
      source,
      unpaired(source.values, followUp.values, tolerance),
      (count) => `The follow-up lacks ${count} of the source:`,
      followUp,
    ) ??
    (findRenaming(source.outlines, followUp.outlines, tolerance !== undefined).conflict === 'ids'
      ? violated(RENAMED_BADLY, followUp.execution)
      : unlessEmpty(source, options));
  return onLists('equivalence', options, [], (source, followUps) =>
    combine(followUps.map((followUp) => judge(source, followUp))),
  );
}

/** Each follow-up's items are among the source's; with `chain`, among those of the follow-up before it. */
export function subset<Output = never>(
  options: ListOptions<Output> & { readonly chain?: boolean | undefined } = {},
): Expectation {
  return onLists('subset', options, ['chain'], (source, followUps) =>
    combine(
      followUps.map((followUp, index) => {
        const before = options.chain ? followUps[index - 1] : undefined;
        const headline = before
          ? (count: string) => `Follow-up ${index + 1} has ${count} that follow-up ${index} lacks:`
          : EXTRA;
        const extra = unpaired(followUp.values, (before ?? source).values, options.tolerance);
        return complain(followUp, extra, headline, followUp) ?? unlessEmpty(followUp, options);
      }),
    ),
  );
}

/** The source's items are among each follow-up's. */
export function superset<Output = never>(options: ListOptions<Output> = {}): Expectation {
  const judge = (source: List, followUp: List): Finding =>
    complain(
      source,
      unpaired(source.values, followUp.values, options.tolerance),
      (count) => `The follow-up lacks ${count} of the source:`,
      followUp,
    ) ?? unlessEmpty(source, options);
  return onLists('superset', options, [], (source, followUps) =>
    combine(followUps.map((followUp) => judge(source, followUp))),
  );
}

/** No two executions have an item in common. With `among: 'followUps'`, the source does not count. */
export function disjoint<Output = never>(
  options: ListOptions<Output> & { readonly among?: 'all' | 'followUps' | undefined } = {},
): Expectation {
  const among = checkWord('among', options.among, 'all', 'followUps');
  return onLists('disjoint', options, ['among'], (source, followUps) => {
    const lists = among === 'all' ? [source, ...followUps] : followUps;
    const nameOf = (list: List): string =>
      list === source ? 'the source' : `follow-up ${followUps.indexOf(list) + 1}`;
    const judge = (earlier: List, later: List): Finding => {
      const shared = placesWhere(
        equalsAmong(later.values, earlier.values, options.tolerance),
        (equals) => equals.length > 0,
      );
      const headline = (count: string): string =>
        `Both ${nameOf(earlier)} and ${nameOf(later)} have ${count}:`;
      return (
        complain(later, shared, headline, later) ??
        unlessEmpty(earlier.items.length > 0 ? later : earlier, options)
      );
    };
    const findings = lists.flatMap((later, index) =>
      lists.slice(0, index).map((earlier) => judge(earlier, later)),
    );
    return findings.length > 0 ? combine(findings) : vacuous('there was only one follow-up');
  });
}

/** The follow-ups' items together are the source's. They may overlap. */
export function complete<Output = never>(options: ListOptions<Output> = {}): Expectation {
  const absent = ({ values }: List, among: readonly unknown[]): number[] =>
    placesWhere(equalsAmong(values, among, options.tolerance), (equals) => equals.length === 0);
  return onLists('complete', options, [], (source, followUps) => {
    const together = followUps.flatMap(({ values }) => values);
    return combine([
      ...followUps.flatMap(
        (followUp) => complain(followUp, absent(followUp, source.values), EXTRA, followUp) ?? [],
      ),
      complain(
        source,
        absent(source, together),
        (count) => `The source has ${count} that no follow-up has:`,
      ) ?? unlessEmpty(source, options),
    ]);
  });
}
