import { clock } from '@rehearsal/support';
import type { Execution } from '../execution';
import { StepTemplates, unnamedIn } from '../messages/step-templates';
import { judgeCase, type CaseOutcome, type Failure } from './judge-case';
import type { Plan } from './plan';
import { runCase } from './run-case';
import { Breakdown, type System } from './system';

const MOST_TRIES = 4;

export interface TriedCase {
  readonly outcome: CaseOutcome;
  readonly executions: readonly Execution[];
  /** Of one go, without what it took to make sure of it. */
  readonly duration: number;
}

function comparesMessages({ expectations }: Plan): boolean {
  return expectations.some(({ needs }) => needs.readsMessages && !needs.standsAlone);
}

/** Whether the two differ in a step of a path, which is either a fault or an id that looks like a word. */
function mayDifferInIds({ source, followUp }: Failure): boolean {
  return new StepTemplates().learn(unnamedIn(source.trace.messages), unnamedIn(followUp.trace.messages));
}

/** Whether they part at what may be a slow heartbeat. If it is work, it will come again. */
function mayPartByChance({ trials }: System, { parting }: Failure): boolean {
  return [parting?.source, parting?.followUp].some(
    (message) => message && trials?.silences.mayBeHeartbeat(message),
  );
}

async function play(plan: Plan, system: System, input: unknown, seed: number, tries = 1): Promise<TriedCase> {
  const [executions, start] = [[] as Execution[], clock.now()];
  const outcome = await runCase(plan, system, input, seed, executions);
  const tried = { outcome, executions, duration: clock.now() - start };
  if (outcome.verdict !== 'violated' || !comparesMessages(plan) || outcome.thrown) return tried;
  if (tries < MOST_TRIES && mayPartByChance(system, outcome))
    return await play(plan, system, input, seed, tries + 1);
  if (!mayDifferInIds(outcome)) return tried;
  const hasLearnt = await system.learnIds(outcome.source).catch(unlessBreakdown(false));
  return hasLearnt && tries < MOST_TRIES ? await play(plan, system, input, seed, tries + 1) : tried;
}

function unlessBreakdown<Value>(fallback: Value): (error: unknown) => Value {
  return (error) => {
    if (error instanceof Breakdown) return fallback;
    throw error;
  };
}

async function hasChanged(plan: Plan, system: System, { outcome, executions }: TriedCase): Promise<boolean> {
  const last = executions.at(-1);
  const isLatest = last !== undefined && system.isLatest(last);
  if (!isLatest || !plan.definition.state || (outcome.verdict === 'violated' && outcome.thrown)) return false;
  const now = await system.reread(last).catch(unlessBreakdown(last));
  const [source = now, ...followUps] = [...executions.slice(0, -1), now];
  const answerOf = (one: CaseOutcome): string => (one.verdict === 'holds' ? '' : one.reason);
  return answerOf(await judgeCase(plan, source, followUps)) !== answerOf(outcome);
}

/** Runs a case, and again if a stray message casts doubt on it. */
export function tryCase(plan: Plan, system: System, input: unknown, seed: number): Promise<TriedCase> {
  const trial = {
    play: () => play(plan, system, input, seed),
    isRed: ({ outcome }: TriedCase) => outcome.verdict === 'violated',
    hasChanged: (tried: TriedCase) => hasChanged(plan, system, tried),
  };
  return system.trials?.judge(trial) ?? trial.play();
}
