import { citing, formatMessages, type Trace } from '@rehearsal/core';
import { Unfinished } from '@rehearsal/metamorphic';
import { asResult, indent, plural, type FactsOf, type Result } from '@rehearsal/support';
import { settingsOf, type FaultExplorationOptions, type Settings } from './exploration-options';
import { describeFault, type ExploredFault } from './explored-fault';
import { Explorer, type Findings } from './explorer';
import type { Played } from './play-scenario';

export interface FaultExploration extends Result {
  /**
   * `vacuous`: there was no message to strike, or a rule never had anything to say. `inconclusive`: `maxRuns` came
   * first, a fault missed its message, or messages kept coming after their run had been judged.
   */
  readonly verdict: 'holds' | 'violated' | 'vacuous' | 'inconclusive';
  /** How often the scenario was run. */
  readonly runs: number;
  /** A smallest set of faults that breaks the invariant; empty if it is broken with none. */
  readonly counterexample?:
    { readonly faults: readonly ExploredFault[]; readonly reason: string; readonly trace: Trace } | undefined;
}

function violated({ fired: faults, trace }: Played, breach: string, runs: number): FactsOf<FaultExploration> {
  // It may quote a plain expect, which prints real values.
  const reason = trace.redactor.text(breach);
  const cause =
    faults.length === 0
      ? 'The invariant is broken with no fault at all.'
      : `The invariant is broken by ${plural(faults.length, 'fault')}, and by no fewer:\n${indent(faults.map(describeFault).join('\n'))}`;
  const message = [cause, reason, `The messages:\n${formatMessages(trace.messages)}`].join('\n\n');
  const struck = trace.messages.filter(({ injected }) => injected.length > 0);
  return citing({ verdict: 'violated', message, runs, counterexample: { faults, reason, trace } }, struck);
}

function withoutViolation(
  { isCutShort, explored, unfired, silent: [silent] }: Findings,
  { maxFaults }: Settings,
  runs: number,
): Pick<FaultExploration, 'verdict' | 'message'> {
  const held = `The invariant held in ${plural(runs, 'run')}`;
  if (isCutShort)
    return {
      verdict: 'inconclusive',
      message: `${held}, with more sets of faults untried. Raise maxRuns, or narrow faults or only.`,
    };
  if (unfired.length > 0) {
    const names = indent([...new Set(unfired.map(describeFault))].join('\n'));
    const advice =
      'Let every run send the same messages, as by resetting a cache, or leave these out with "only".';
    return {
      verdict: 'inconclusive',
      message: `${held}, but these faults never fired, since their message did not come again:\n${names}\n${advice}`,
    };
  }
  if (explored === 0)
    return {
      verdict: 'vacuous',
      message:
        'Nothing was explored: the scenario has no message between services that a fault could strike.',
    };
  if (silent)
    return { verdict: 'vacuous', message: `The rule "${silent.name}" was not triggered in any run.` };
  return {
    verdict: 'holds',
    message: `The invariant held under every set of up to ${plural(maxFaults, 'fault')}, in ${plural(runs, 'run')}.`,
  };
}

/** Runs a scenario under each fault that its messages could get, then under each pair, and so on, until the invariant breaks. */
export async function exploreFaults<Prepared = undefined, Output = unknown>(
  options: FaultExplorationOptions<Prepared, Output>,
): Promise<FaultExploration> {
  const settings = settingsOf(options as FaultExplorationOptions<unknown>);
  const explorer = new Explorer(settings);
  try {
    const findings = await explorer.explore();
    const { runs } = explorer;
    const { violation } = findings;
    if (violation?.breach !== undefined)
      return asResult(violated(violation, violation.breach, runs), 'holds');
    return asResult({ ...withoutViolation(findings, settings, runs), runs }, 'holds');
  } catch (error) {
    if (!(error instanceof Unfinished)) throw error;
    const { message } = error;
    return asResult<FactsOf<FaultExploration>>(
      { verdict: 'inconclusive', message, runs: explorer.runs },
      'holds',
    );
  }
}
