import { formatMessages, indent, plural, type Trace } from '@rehearsal/core';
import { chooserOf } from '@rehearsal/metamorphic';
import { settingsOf, type FaultExplorationOptions, type Settings } from './exploration-options';
import { describeFault, faultsIn, isCompatible, type ExploredFault } from './explored-fault';
import { playScenario, type Played } from './play-scenario';

export interface FaultExploration {
  /** `vacuous`: no fault fired, or a rule never had anything to say. `inconclusive`: `maxRuns` came first. */
  readonly verdict: 'holds' | 'violated' | 'vacuous' | 'inconclusive';
  /** The verdict and its grounds, for a person. */
  readonly message: string;
  /** How often the scenario was run. */
  readonly runs: number;
  /** A smallest set of faults that breaks the invariant; empty if it is broken with none. */
  readonly counterexample?:
    { readonly faults: readonly ExploredFault[]; readonly reason: string; readonly trace: Trace } | undefined;
}

function violated({ fired: faults, trace }: Played, reason: string, runs: number): FaultExploration {
  const cause =
    faults.length === 0
      ? 'The invariant is broken with no fault at all.'
      : `The invariant is broken by ${plural(faults.length, 'fault')}, and by no fewer:\n${indent(faults.map(describeFault).join('\n'))}`;
  const message = [cause, reason, `The messages:\n${formatMessages(trace.messages)}`].join('\n\n');
  return { verdict: 'violated', message, runs, counterexample: { faults, reason, trace } };
}

/** Each set with one more fault, on a message that the run under this set had. That is how recovery paths are reached. */
function extensionsOf({ fired, trace }: Played, settings: Settings): ExploredFault[][] {
  if (fired.length >= settings.maxFaults) return [];
  return faultsIn(trace, settings)
    .filter((next) => fired.every((fault) => isCompatible(fault, next)))
    .map((next) => [...fired, next]);
}

/** Runs a scenario under each fault that its messages could get, then under each pair, and so on, until the invariant breaks. */
export async function exploreFaults<Prepared = undefined, Output = unknown>(
  options: FaultExplorationOptions<Prepared, Output>,
): Promise<FaultExploration> {
  const settings = settingsOf(options as FaultExplorationOptions<unknown>);
  const on = chooserOf(settings.observe, 'exploreFaults needs a run, an interceptor or a broker to observe.');
  // It grows as it is read, smaller sets first.
  const queue = new Map<string, readonly ExploredFault[]>([['', []]]);
  let [runs, struck, silent] = [0, 0, settings.invariants];
  for (const faults of queue.values()) {
    if (runs === settings.maxRuns) {
      const left = `at least ${plural(queue.size - runs, 'set')} of faults untried`;
      const message = `The invariant held in ${plural(runs, 'run')}, with ${left}. Raise maxRuns, or narrow faults or only.`;
      return { verdict: 'inconclusive', message, runs };
    }
    const played = await playScenario(settings, on, faults);
    runs++;
    if (played.breach !== undefined) return violated(played, played.breach, runs);
    if (played.fired.length > 0) struck++;
    silent = silent.filter((invariant) => played.silent.includes(invariant));
    for (const next of extensionsOf(played, settings))
      queue.set(next.map(describeFault).sort().join('\n'), next);
  }
  if (struck === 0) {
    const message =
      'Nothing was explored: the scenario has no message between services that a fault could strike.';
    return { verdict: 'vacuous', message, runs };
  }
  if (silent[0])
    return {
      verdict: 'vacuous',
      message: `The rule "${silent[0].name}" was not triggered in any run.`,
      runs,
    };
  const message = `The invariant held under every set of up to ${plural(settings.maxFaults, 'fault')}, in ${plural(runs, 'run')}.`;
  return { verdict: 'holds', message, runs };
}
