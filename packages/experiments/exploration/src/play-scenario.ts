import type { Trace } from '@rehearsal/core';
import { Hold } from '@rehearsal/faults';
import type { ChooseMessages, Silences } from '@rehearsal/metamorphic';
import { Rule } from '@rehearsal/rules';
import { formatValue, messageOf, TimeoutError, UsageError } from '@rehearsal/support';
import type { Invariant, ScenarioRun, Settings } from './exploration-options';
import { injectFault, type ExploredFault } from './explored-fault';
import { LateMessages } from './late-messages';

export interface Played {
  readonly trace: Trace;
  /** Those that found their message. */
  readonly fired: readonly ExploredFault[];
  /** How the invariant is broken, if it is. */
  readonly breach: string | undefined;
  /** The rules that had nothing to say. */
  readonly silent: readonly Invariant[];
  /** Whether the state as it is now gets another answer. */
  hasChanged(): Promise<boolean>;
}

async function breachOf(invariant: Exclude<Invariant, Rule>, run: ScenarioRun): Promise<string | undefined> {
  let answer: unknown;
  try {
    answer = await invariant(run);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    return messageOf(error);
  }
  if (answer === false) return 'The invariant gave false.';
  if (answer === true || answer === undefined) return undefined;
  throw new UsageError(
    `An invariant must give true or false, or throw, but it gave ${formatValue(answer, 80)}.`,
  );
}

async function judge(
  invariants: readonly Invariant[],
  run: ScenarioRun,
): Promise<Pick<Played, 'breach' | 'silent'>> {
  const silent: Invariant[] = [];
  for (const invariant of invariants) {
    const result = invariant instanceof Rule ? invariant.check(run.trace) : await breachOf(invariant, run);
    if (typeof result === 'string') return { breach: result, silent };
    if (result?.verdict === 'violated') return { breach: result.message, silent };
    if (result?.verdict === 'vacuous') silent.push(invariant);
  }
  return { breach: undefined, silent };
}

/** Runs the scenario once from a reset, with these faults. With none, it must not throw. */
export async function playScenario(
  settings: Settings,
  on: ChooseMessages,
  silences: Silences,
  faults: readonly ExploredFault[],
  inFull: boolean,
): Promise<Played> {
  if (silences.abandonedFor) throw silences.abandonedFor;
  await settings.observe.reset();
  const prepared = await silences.prepare(settings.prepare);
  silences.beginRun();
  const late = new LateMessages(silences, settings.delay);
  const injections = faults.map((fault) => injectFault(on, fault));
  for (const injection of injections) if (injection instanceof Hold) late.watch(injection);

  let output: unknown, error: unknown, unrest: string | undefined;
  try {
    try {
      output = await settings.scenario(prepared);
    } catch (thrown) {
      if (faults.length === 0 || thrown instanceof UsageError) throw thrown;
      error = thrown;
    }
    // A held request is in flight until its delay is over, which is not the system's doing.
    await silences.endRun(
      { time: settings.delay * faults.length, releaseNext: () => late.releaseNext() },
      inFull,
    );
  } catch (thrown) {
    if (faults.length === 0 || !(thrown instanceof TimeoutError)) throw thrown;
    unrest = thrown.message;
  } finally {
    late.stop();
    for (const injection of injections) injection.remove();
  }

  const trace = silences.messagesOfRun();
  const fired = faults.filter((_, index) => injections[index]?.messages.length !== 0);
  const verdict = async (): Promise<Pick<Played, 'breach' | 'silent'>> =>
    unrest === undefined
      ? await judge(settings.invariants, { prepared, output, error, trace })
      : { breach: unrest, silent: [] };
  const first = await verdict();
  return { trace, fired, ...first, hasChanged: async () => (await verdict()).breach !== first.breach };
}
