import { checkPositive } from '@rehearsal/support';
import type { ResultData } from '../result-data';
import { meanOf } from '../statistics/moments';
import { nodesParameter } from './growing-parameters';

const FEWEST_NODE_COUNTS = 6;
/** A step that served this share of its load could have served more. */
const KEPT_UP = 0.95;
/** A coefficient below this is what the search leaves of a zero. */
const NEGLIGIBLE = 1e-8;

export interface Prediction {
  readonly nodes: number;
  readonly throughput: number;
  /** Whether `nodes` is outside the range that was measured. */
  readonly extrapolated: boolean;
}

/** The Universal Scalability Law: throughput(n) = λn / (1 + σ(n − 1) + κn(n − 1)), fitted by least squares. */
export interface ScalabilityLaw {
  /** λ */
  readonly singleNodeThroughput: number;
  /** σ: the share of the work that cannot be done in parallel. */
  readonly contention: number;
  /** κ: the cost of keeping each pair of nodes in agreement. */
  readonly coherency: number;
  readonly rSquared: number;
  /** Where more nodes begin to do harm. There is none without a coherency cost. */
  readonly peak: Prediction | undefined;
  /** The steps that kept up with their load. They show what was asked of the nodes, not the most that they can do. */
  readonly unsaturatedSteps: readonly number[];
  predict(nodes: number): Prediction;
}

export interface ThroughputPoint {
  readonly nodes: number;
  readonly throughput: number;
}

/** Empty unless the steps measured a throughput over a growing number of nodes. */
export function throughputPoints({ steps, parameterNames, criteria }: ResultData): ThroughputPoint[] {
  const place = nodesParameter(steps, parameterNames);
  const points = steps.map(({ parameters, throughput, value }) => ({
    nodes: Number(parameters[place ?? -1]),
    throughput: throughput ?? (criteria.measure.better === 'higher' ? value : NaN),
  }));
  return points.every(({ nodes, throughput }) => nodes > 0 && throughput > 0) ? points : [];
}

/** Where `cost` is least from 0 to 1. It searches the cube root, since real coefficients are tiny. */
function minimise(cost: (coefficient: number) => number): number {
  let [low, high] = [0, 1];
  for (let round = 0; round < 50; round++) {
    const third = (high - low) / 3;
    if (cost((low + third) ** 3) <= cost((high - third) ** 3)) high -= third;
    else low += third;
  }
  return low ** 3 < NEGLIGIBLE ? 0 : low ** 3;
}

function speedUp(nodes: number, contention: number, coherency: number): number {
  return nodes / (1 + contention * (nodes - 1) + coherency * nodes * (nodes - 1));
}

/** Given σ and κ, the best λ has a closed form. */
function fitAt(
  points: readonly ThroughputPoint[],
  contention: number,
  coherency: number,
): { single: number; error: number } {
  const pairs = points.map(
    ({ nodes, throughput }) => [speedUp(nodes, contention, coherency), throughput] as const,
  );
  const single = meanOf(pairs.map(([x, y]) => x * y)) / meanOf(pairs.map(([x]) => x * x));
  return { single, error: meanOf(pairs.map(([x, y]) => (y - single * x) ** 2)) };
}

export function fitScalabilityLaw(result: ResultData): ScalabilityLaw | undefined {
  const points = throughputPoints(result);
  const counts = points.map(({ nodes }) => nodes);
  if (new Set(counts).size < FEWEST_NODE_COUNTS) return undefined;

  const coherencyFor = (sigma: number): number => minimise((kappa) => fitAt(points, sigma, kappa).error);
  const contention = minimise((sigma) => fitAt(points, sigma, coherencyFor(sigma)).error);
  const coherency = coherencyFor(contention);
  const { single, error } = fitAt(points, contention, coherency);
  const mean = meanOf(points.map(({ throughput }) => throughput));
  const variance = meanOf(points.map(({ throughput }) => (throughput - mean) ** 2));
  const predict = (nodes: number): Prediction => ({
    nodes: checkPositive('The number of nodes', nodes),
    throughput: single * speedUp(nodes, contention, coherency),
    extrapolated: nodes < Math.min(...counts) || nodes > Math.max(...counts),
  });
  return {
    singleNodeThroughput: single,
    contention,
    coherency,
    rSquared: variance === 0 ? 1 : 1 - error / variance,
    peak:
      coherency === 0 ? undefined : predict(Math.max(1, Math.round(Math.sqrt((1 - contention) / coherency)))),
    unsaturatedSteps: result.steps
      .filter(({ rate = Infinity, throughput = 0 }) => throughput >= KEPT_UP * rate)
      .map(({ number }) => number),
    predict,
  };
}
