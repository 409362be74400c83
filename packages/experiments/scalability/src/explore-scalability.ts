import { announceRun, observe, type Trace } from '@rehearsal/core';
import { LoadResult, witnessLoads } from '@rehearsal/load';
import {
  checkOptionNames,
  clock,
  messageOf,
  RehearsalError,
  TimeoutError,
  UsageError,
} from '@rehearsal/support';
import { conclude } from './analysis/conclude';
import { BacklogWatch } from './backlog/backlog-watch';
import { joinFailures } from './backlog/rejections';
import { measureStep, type Measurement, type StepOutput } from './measure-step';
import { amount, describeStep, percent, statisticName } from './output/figures';
import { formatTable } from './output/table';
import type { ArgumentsFor, ParameterValue, ScaledParameter } from './parameters';
import { planExploration, SCALABILITY_OPTION_NAMES, type Plan } from './plan';
import type { ScalabilityStep, StepFigures } from './result-data';
import type { ScalabilityOptions } from './scalability-options';
import { ScalabilityResult } from './scalability-result';

type Body = (...parameters: ParameterValue[]) => unknown;

/** Published after each step, so that an exploration that fails or times out is drawn as far as it came. */
export interface StepFinished {
  readonly kind: 'scalability';
  /** The same for every step of one exploration. */
  readonly exploration: object;
  readonly result: ScalabilityResult;
}

/** A step could not be run. `cause` is what it threw, and `result` has the steps before it. */
export class ExplorationError extends RehearsalError {
  override name = 'ExplorationError';
  readonly #result: ScalabilityResult;

  /** @internal */
  constructor(problem: string, result: ScalabilityResult, cause: unknown) {
    super(result.steps.length === 0 ? problem : `${problem}\n\n${formatTable(result)}`, { cause });
    this.#result = result;
  }

  get result(): ScalabilityResult {
    return this.#result;
  }
}

async function withinTimeout(run: () => unknown, timeout: number): Promise<unknown> {
  let cancel: (() => void) | undefined;
  const deadline = new Promise((_, reject) => {
    cancel = clock.after(timeout, () =>
      reject(new TimeoutError(`It took more than ${timeout} ms (stepTimeout).`)),
    );
  });
  try {
    return await Promise.race([run(), deadline]);
  } finally {
    cancel?.();
  }
}

function passedLimit(
  { stopAt, criteria }: Plan,
  { number, value, errorRate }: StepFigures,
): string | undefined {
  if (errorRate > stopAt.errorRate) {
    return `The error rate of step ${number} passed stopAt.errorRate, ${percent(stopAt.errorRate)}.`;
  }
  // A step in which nothing succeeded has no latency, and is past any limit.
  if (stopAt.latency === Infinity || value <= stopAt.latency) return undefined;
  return `The ${statisticName(criteria)} of step ${number} passed stopAt.latency, ${amount(stopAt.latency, criteria)}.`;
}

function progressLine({ name, steps, parameterNames, criteria }: Plan, step: ScalabilityStep): string {
  const errors = step.errorRate > 0 ? `, ${percent(step.errorRate)} errors` : '';
  const outcome = `${statisticName(criteria)} ${amount(step.value, criteria)}${errors}, ${step.standing}`;
  return `${name} [${step.number}/${steps.length}] ${describeStep(step, parameterNames)}: ${outcome}`;
}

/** What `observe` gives may be made by the step itself. It is asked again afterwards, and then its error counts. */
function traceSoFar(plan: Plan): Trace | undefined {
  try {
    return plan.trace();
  } catch {
    return undefined;
  }
}

async function runStep(
  plan: Plan,
  number: number,
  body: () => unknown,
  watch: BacklogWatch,
): Promise<Measurement> {
  try {
    await watch.begin(traceSoFar(plan));
    const start = clock.now();
    const witness = (own: Trace | undefined): Promise<void> => watch.begin(traceSoFar(plan) ?? own);
    const output = await withinTimeout(() => witnessLoads(witness, body), plan.stepTimeout);
    const window = [start, clock.now()] as const;
    const load = output instanceof LoadResult ? output : undefined;
    const work = await watch.finish(load, window, start + plan.stepTimeout);
    const measurement = measureStep(plan, number, output, window);
    if (work === undefined) return measurement;
    const [{ figures }, { backlog, rejections }] = [measurement, work];
    return {
      ...measurement,
      figures: { ...figures, ...joinFailures(figures, rejections), ...(backlog && { backlog }) },
    };
  } finally {
    watch.stop();
  }
}

/** @internal */
export async function runPlan(plan: Plan, body: Body): Promise<ScalabilityResult> {
  const measurements: Measurement[] = [];
  const watch = new BacklogWatch();
  let result = new ScalabilityResult(conclude(plan, measurements));
  for (const [index, parameters] of plan.steps.entries()) {
    const number = index + 1;
    const step = describeStep({ number, parameters: plan.shownSteps[index] ?? [] }, plan.parameterNames);
    announceRun(step);
    try {
      const measurement = await runStep(plan, number, () => body(...parameters), watch);
      measurements.push(measurement);
      const stop = passedLimit(plan, measurement.figures);
      result = new ScalabilityResult(conclude(plan, measurements, stop));
      observe<StepFinished>({ kind: 'scalability', exploration: measurements, result });
      plan.report(progressLine(plan, result.steps[index] as ScalabilityStep));
      for (const file of plan.files) await result.save(file);
      if (stop !== undefined) break;
    } catch (error) {
      throw new ExplorationError(
        `${step} of ${plan.steps.length} failed. ${messageOf(error)}`,
        result,
        error,
      );
    } finally {
      announceRun('After the exploration');
    }
  }
  return result;
}

/**
 * Runs `body` once for each step, with growing arguments, and judges whether what it measures holds.
 * Every verdict resolves; a step that cannot be run rejects with an `ExplorationError`.
 */
export async function exploreScalability<const Scale extends readonly ScaledParameter[]>(
  options: ScalabilityOptions<Scale>,
  body: (...parameters: ArgumentsFor<Scale>) => StepOutput | PromiseLike<StepOutput>,
): Promise<ScalabilityResult> {
  if (typeof options !== 'object' || options === null || typeof body !== 'function') {
    throw new UsageError('exploreScalability takes { steps, scale } and then a function that runs one step.');
  }
  checkOptionNames('exploreScalability', options, SCALABILITY_OPTION_NAMES);
  const untyped = body as unknown as Body;
  return await runPlan(planExploration(options, untyped), untyped);
}
