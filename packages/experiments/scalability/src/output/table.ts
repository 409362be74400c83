import { plural } from '@rehearsal/support';
import { fitScalabilityLaw, type ScalabilityLaw } from '../analysis/scalability-law';
import type { Capacity, ResultData, ScalabilityStep } from '../result-data';
import { change, figure, parameterText, percent } from './figures';

type Column = readonly [heading: string, cell: (step: ScalabilityStep) => string];

function columnsOf({ parameterNames, criteria, steps }: ResultData): Column[] {
  const { statistic, confidence } = criteria;
  const load: Column[] = [
    ['served/s', ({ throughput }) => figure(throughput)],
    ['errors', ({ errorRate }) => percent(errorRate)],
  ];
  const leftOver: Column = ['left over', ({ backlog }) => String(backlog?.messages ?? 0)];
  const compared: Column[] = ['mean', 'p50', 'p95', 'p99'].includes(statistic)
    ? []
    : [[statistic, ({ value }) => figure(value)]];
  return [
    ['step', ({ number }) => String(number)],
    ...parameterNames.map((name, place): Column => [
      name,
      ({ parameters }) => parameterText(parameters[place] ?? ''),
    ]),
    ['mean', ({ mean }) => figure(mean)],
    ['sd', ({ standardDeviation }) => figure(standardDeviation)],
    ...(['p50', 'p95', 'p99'] as const).map((name): Column => [
      name,
      ({ percentiles }) => figure(percentiles[name]),
    ]),
    ...compared,
    [
      `${statistic}, ${percent(confidence)} CI`,
      ({ confidenceInterval: { low, high } }) => `${figure(low)} to ${figure(high)}`,
    ],
    ...(steps.some(({ rate }) => rate !== undefined) ? load : []),
    ...(steps.some(({ backlog }) => backlog) ? [leftOver] : []),
    ['change', ({ number, value }) => (number === 1 ? '' : change(value, steps[0]?.value ?? NaN))],
    ['standing', ({ standing }) => standing],
  ];
}

export function formatTable(result: ResultData): string {
  const columns = columnsOf(result).map(([heading, cell]) => {
    const cells = [heading, ...result.steps.map(cell)];
    const width = Math.max(...cells.map(({ length }) => length));
    return cells.map((text) => text.padStart(width));
  });
  const { name, unit } = result.criteria.measure;
  const rows = Array.from({ length: result.steps.length + 1 }, (_, row) =>
    columns.map((cells) => cells[row]).join('  '),
  );
  return [`${result.name}: ${name}${unit && ` in ${unit}`}`, ...rows].join('\n');
}

function describeCapacity({ rate, exceededAt }: Capacity): string {
  const upper =
    exceededAt === undefined ? 'no step clearly exceeded it' : `less than ${parameterText(exceededAt)}`;
  return `Capacity: at least ${parameterText(rate)} requests a second, and ${upper}.`;
}

export function describeLaw({
  contention,
  coherency,
  rSquared,
  peak,
  unsaturatedSteps,
}: ScalabilityLaw): string {
  const fit = `Universal Scalability Law: contention ${figure(contention)}, coherency ${figure(coherency)}, R² ${rSquared.toFixed(3)}.`;
  if (unsaturatedSteps.length > 0) {
    return `${fit} It predicts nothing, because ${plural(unsaturatedSteps.length, 'step')} kept up with the load: raise the rate until none does.`;
  }
  if (!peak) return `${fit} It has no peak.`;
  const mark = peak.extrapolated ? ' (an extrapolation)' : '';
  return `${fit} Throughput peaks at ${figure(peak.throughput)} with ${plural(peak.nodes, 'node')}${mark}.`;
}

/** The table, then what follows from it. */
export function formatResult(result: ResultData): string {
  const law = fitScalabilityLaw(result);
  const findings = [
    `Verdict: ${result.verdict}. ${result.reason}`,
    result.capacity && describeCapacity(result.capacity),
    law && describeLaw(law),
  ];
  return `${formatTable(result)}\n\n${findings.filter(Boolean).join('\n')}`;
}
