import type { Utilisation } from '@rehearsal/load';
import type { Measurement } from '../measure-step';
import { figure, percent } from '../output/figures';

/** A queue builds in front of anything that is busier than this. */
const TOO_BUSY = 0.8;

const LIGHTER_LOAD = 'Lower the rate, or free the machine of other work.';

function describe({ part, role, busy }: Utilisation): string {
  const share = `was busy ${percent(busy)} of the time`;
  if (part === 'generator') return `The load generator ${share}. ${LIGHTER_LOAD}`;
  if (part === 'balancer') return `The balancer of "${String(role)}" ${share}. ${LIGHTER_LOAD}`;
  return `The test's event loop, which runs the mocks and interceptors, ${share}. Lower the rate, or record less of the load (the record option).`;
}

/** Only a warning: the nodes may be elsewhere, or may themselves be what keeps the machine busy. */
export function machineWarningOf({ load }: Measurement): string | undefined {
  const busy = load?.utilisation.find(({ part }) => part === 'machine')?.busy ?? 0;
  if (busy <= TOO_BUSY) return undefined;
  return `This machine's processors were ${percent(busy)} busy, which slows every node that runs on it.`;
}

/** How the test rig may have made a step slow, if it may have. */
export function rigProblemOf({ load, figures }: Measurement, first: Measurement): string | undefined {
  if (!load) return undefined;
  const [busiest] = load.utilisation
    .filter(({ part }) => part !== 'machine')
    .sort((one, other) => other.busy - one.busy);
  if (busiest && busiest.busy > TOO_BUSY) return describe(busiest);
  // A late send adds to the latency, but leaves no work over.
  if (figures.backlog?.isGrowing) return undefined;
  const growth = figures.mean - first.figures.mean;
  const addedLag = load.generatorLag - (first.load?.generatorLag ?? 0);
  // A growth too small to matter is not worth explaining, and would hide errors that are the service's.
  if (!(growth > first.figures.mean / 10 && addedLag > growth / 2)) return undefined;
  return `The load generator ran ${figure(load.generatorLag)} ms behind its plan. ${LIGHTER_LOAD}`;
}
