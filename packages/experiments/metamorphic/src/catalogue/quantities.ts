import { checkOptionNames, formatValue, UsageError } from '@rehearsal/support';
import { NotApplicable, type Execution } from '../execution';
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
import { checkTolerance, Quantity, type Tolerance } from '../values/quantity';
import {
  checkSelector,
  fieldsInOutput,
  partOf,
  placeOf,
  requireAnswers,
  show,
  sumOf,
  type OutputSelector,
} from './read-output';

export interface QuantityOptions<Output = never> {
  /** Where the number is. Several, as in a list or at `offers.price`, are added up. Default: the whole output. */
  readonly at?: OutputSelector<Output> | undefined;
  /** Default: none. Sums are exact, so only the service's own rounding needs one. */
  readonly tolerance?: Tolerance | undefined;
}

export interface MonotonicOptions<Output = never> extends QuantityOptions<Output> {
  /** Whether staying the same is a violation. Default: false. */
  readonly strictly?: boolean | undefined;
}

interface Reading {
  readonly execution: Execution;
  readonly total: Quantity;
}

function onTotals(
  name: string,
  options: QuantityOptions,
  more: string[],
  judge: (source: Quantity, followUps: Reading[]) => Finding,
): Expectation {
  checkOptionNames(name, options, ['at', 'tolerance', ...more]);
  checkTolerance(options.tolerance);
  const at = checkSelector('at', options.at);
  const judgeTotals = (source: Execution, followUps: readonly Execution[]): Finding => {
    requireAnswers(source, followUps);
    const parts = new Map(
      [source, ...followUps].map((execution) => [execution, partOf(execution, at) ?? []]),
    );
    if ([...parts.values()].flat(Infinity).length === 0)
      throw new NotApplicable(`there was no number in ${placeOf(at)}`);
    const read = (execution: Execution): Reading => {
      const total = sumOf(parts.get(execution));
      if (total) return { execution, total };
      const advice = at === undefined ? ' Say where they are, with "at".' : '';
      throw new Misfit(
        `Expected numbers in ${placeOf(at)}, but found ${show(execution, parts.get(execution))}.${advice}`,
      );
    };
    return judge(read(source).total, followUps.map(read));
  };
  return new Expectation(name, judgeTotals, { outputScope: options, fields: fieldsInOutput(options) });
}

function went(
  { at }: QuantityOptions,
  from: Quantity,
  { execution, total }: Reading,
  complaint: string,
  culprits = [execution],
): Finding {
  const [before, after] = [from, total].map(({ value }) =>
    show(execution, value, typeof at === 'string' ? at : ''),
  );
  return spotting(
    violated(`The total of ${placeOf(at)} went from ${before} to ${after}, but ${complaint}.`, execution),
    culprits.map((culprit) => ({ execution: culprit, steps: [] })),
  );
}

/** The quantity stays the same. */
export function conserved<Output = never>(options: QuantityOptions<Output> = {}): Expectation {
  return onTotals('conserved', options, [], (source, followUps) =>
    combine(
      followUps.map((followUp) =>
        followUp.total.isNear(source, options.tolerance)
          ? HOLDS
          : went(options, source, followUp, 'must stay the same'),
      ),
    ),
  );
}

/** The follow-up's quantity is the source's, times `factor`. */
export function proportional<Output = never>(
  factor: number,
  options: QuantityOptions<Output> = {},
): Expectation {
  const times = Quantity.of(factor);
  if (times === undefined)
    throw new UsageError(`proportional takes a number first, not ${formatValue(factor, 80)}.`);
  return onTotals('proportional', options, [], (source, followUps) => {
    const proof = source.sign === 0 ? vacuous('the quantity was 0') : HOLDS;
    const isRight = ({ total }: Reading): boolean => total.isNear(source.times(times), options.tolerance);
    return combine(
      followUps.map((followUp) =>
        isRight(followUp) ? proof : went(options, source, followUp, `must be multiplied by ${factor}`),
      ),
    );
  });
}

/** The follow-ups' quantities add up to the source's. */
export function additive<Output = never>(options: QuantityOptions<Output> = {}): Expectation {
  return onTotals('additive', options, [], (source, followUps) => {
    const sum = Quantity.sum(followUps.map(({ total }) => total));
    const [first] = followUps;
    if (first === undefined || sum.isNear(source, options.tolerance)) return HOLDS;
    return went(
      options,
      source,
      { ...first, total: sum },
      'the follow-ups must add up to the source',
      followUps.map(({ execution }) => execution),
    );
  });
}

function monotonic(name: string, direction: number, options: MonotonicOptions): Expectation {
  const [wanted, opposite] = direction > 0 ? ['rise', 'fall'] : ['fall', 'rise'];
  const judge = (source: Quantity, followUp: Reading): Finding => {
    const isLevel = followUp.total.isNear(source, options.tolerance);
    const isRight = isLevel ? !options.strictly : followUp.total.minus(source).sign === direction;
    return isRight
      ? HOLDS
      : went(options, source, followUp, options.strictly ? `must ${wanted}` : `must not ${opposite}`);
  };
  return onTotals(name, options, ['strictly'], (source, followUps) =>
    combine(followUps.map((followUp) => judge(source, followUp))),
  );
}

/** The quantity does not fall; with `strictly`, it rises. */
export function increases<Output = never>(options: MonotonicOptions<Output> = {}): Expectation {
  return monotonic('increases', 1, options);
}

/** The quantity does not rise; with `strictly`, it falls. */
export function decreases<Output = never>(options: MonotonicOptions<Output> = {}): Expectation {
  return monotonic('decreases', -1, options);
}
