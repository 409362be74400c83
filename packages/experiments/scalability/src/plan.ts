import { traceOf, type Trace } from '@rehearsal/core';
import {
  checkChoice,
  checkCount,
  checkOptionNames,
  checkPositive,
  checkShare,
  formatValue,
  isPlainObject,
  plural,
  UsageError,
} from '@rehearsal/support';
import { checkResultFile } from './output/result-file';
import {
  checkFunction,
  namesOf,
  seriesOf,
  withoutSecrets,
  type AnyFunction,
  type ParameterValue,
} from './parameters';
import type { ScalabilityCriteria } from './result-data';
import { LinearIncrease } from './scalability-functions';
import type { ScalabilityOptions } from './scalability-options';

const MOST_STEPS = 1000;

export const SCALABILITY_OPTION_NAMES = [
  ...(['scale', 'steps', 'scalabilityFunction', 'name', 'statistic', 'tolerance', 'confidence'] as const),
  ...(['allowedErrorRate', 'measure', 'stopAt', 'stepTimeout', 'observe', 'save', 'progress'] as const),
] satisfies (keyof ScalabilityOptions)[];

/** The options, checked and with their defaults. Nothing has been run yet. */
export interface Plan {
  readonly name: string;
  readonly parameterNames: readonly string[];
  /** The body's arguments at each step. */
  readonly steps: readonly (readonly ParameterValue[])[];
  /** The same without their secrets, for results and errors. */
  readonly shownSteps: Plan['steps'];
  readonly criteria: ScalabilityCriteria;
  readonly stopAt: { readonly latency: number; readonly errorRate: number };
  readonly stepTimeout: number;
  /** Asked at each step, since a run may not have started when its test is planned. */
  readonly trace: () => Trace | undefined;
  readonly files: readonly string[];
  readonly report: (line: string) => void;
}

function checkGroup(name: string, group: object, known: readonly string[]): void {
  if (!isPlainObject(group)) {
    throw new UsageError(
      `${name} must be an object, as in { ${known.join(', ')} }, not ${formatValue(group)}.`,
    );
  }
  checkOptionNames(name, group, known);
}

function criteriaOf(options: ScalabilityOptions): ScalabilityCriteria {
  const { statistic = 'mean', tolerance = 0.25, confidence = 0.95, measure = {} } = options;
  checkGroup('measure', measure, ['name', 'unit', 'better']);
  if (!/^(mean|p[1-9]\d?(\.\d+)?)$/.test(statistic)) {
    throw new UsageError(
      `statistic must be "mean" or a percentile such as "p95", not ${formatValue(statistic)}.`,
    );
  }
  if (!(Number.isFinite(tolerance) && tolerance >= 0)) {
    throw new UsageError(`tolerance must be 0 or more, such as 0.25 for 25%, not ${formatValue(tolerance)}.`);
  }
  if (!(typeof confidence === 'number' && confidence >= 0.5 && confidence < 1)) {
    throw new UsageError(
      `confidence must be from 0.5 to below 1, such as 0.95, not ${formatValue(confidence)}.`,
    );
  }
  const better = checkChoice('measure.better', measure.better ?? 'lower', ['lower', 'higher']);
  const name = String(measure.name ?? (better === 'lower' ? 'latency' : 'value'));
  return {
    measure: { name, unit: String(measure.unit ?? (name === 'latency' ? 'ms' : '')), better },
    statistic,
    tolerance,
    confidence,
    allowedErrorRate: checkShare('allowedErrorRate', options.allowedErrorRate ?? 0.01),
  };
}

function limitsOf({ stopAt = {}, measure }: ScalabilityOptions): Plan['stopAt'] {
  checkGroup('stopAt', stopAt, ['latency', 'errorRate']);
  if (stopAt.latency !== undefined && measure?.better === 'higher') {
    throw new UsageError('stopAt.latency is an upper limit, so it cannot be used where higher is better.');
  }
  return {
    latency: stopAt.latency === undefined ? Infinity : checkPositive('stopAt.latency', stopAt.latency),
    errorRate: checkShare('stopAt.errorRate', stopAt.errorRate ?? 1),
  };
}

function reporterOf(progress: ScalabilityOptions['progress'] = true): Plan['report'] {
  if (typeof progress === 'function') return progress;
  // jest holds console output back until the test has ended.
  return (line) => void (progress && process.stderr.write(`${line}\n`));
}

/** The caller checks the options' names, since it may have more of its own. */
export function planExploration(options: ScalabilityOptions, body: AnyFunction): Plan {
  const { scale, scalabilityFunction = LinearIncrease, observe, save = [] } = options;
  const count = checkCount('steps', options.steps);
  if (count > MOST_STEPS) throw new UsageError(`steps must be ${MOST_STEPS} or fewer, not ${count}.`);
  const isList: boolean = Array.isArray(scale);
  if (!isList || scale.length === 0) {
    throw new UsageError(
      `scale must list the initial value of each parameter, such as [20, 1], not ${formatValue(scale)}.`,
    );
  }
  if (body.length > scale.length) {
    throw new UsageError(
      `The body takes ${plural(body.length, 'parameter')}, but scale gives ${scale.length}.`,
    );
  }
  const common = checkFunction('scalabilityFunction', scalabilityFunction);
  const parameterNames = namesOf(scale, body);
  const series = Array.from(scale, (parameter, index) =>
    seriesOf(parameter, parameterNames[index] ?? '', common),
  );
  const steps = Array.from({ length: count }, (_, index) => series.map((valueAt) => valueAt(index + 1)));
  return {
    name: String(options.name ?? 'Scalability'),
    parameterNames,
    steps,
    shownSteps: steps.map((values) => withoutSecrets(values, parameterNames, scale)),
    criteria: criteriaOf(options),
    stopAt: limitsOf(options),
    stepTimeout: checkPositive('stepTimeout', options.stepTimeout ?? 180_000),
    trace: () => observe && traceOf('observe', typeof observe === 'function' ? observe() : observe),
    files: [save].flat().map(checkResultFile),
    report: reporterOf(options.progress),
  };
}
