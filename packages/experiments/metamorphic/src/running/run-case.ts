import { announceRun, ValidationError } from '@rehearsal/core';
import { formatValue, messageOf, SeededRandom, UsageError } from '@rehearsal/support';
import { NotApplicable, type Execution, type Random } from '../execution';
import { copyOf } from '../values/plain-output';
import { judgeCase, type CaseOutcome } from './judge-case';
import type { Plan } from './plan';
import { Breakdown, type System } from './system';

/** Throws `NotApplicable` if there is none. */
export async function followUpInputs(
  { definition }: Plan,
  source: Execution,
  random: Random,
): Promise<unknown[]> {
  const { followUp, followUps = followUp && [followUp] } = definition;
  if (followUps === undefined) return [source.input];
  let inputs: unknown[] = [];
  let refusal = new NotApplicable('there was no follow-up');
  if (typeof followUps === 'function') {
    const given = await followUps(copyOf(source.input), source, random);
    if (!Array.isArray(given))
      throw new UsageError(`followUps must give a list of inputs, not ${formatValue(given, 80)}.`);
    inputs = given;
  } else {
    for (const make of followUps) {
      try {
        inputs.push(await make(copyOf(source.input), source, random));
      } catch (error) {
        if (!(error instanceof NotApplicable)) throw error;
        refusal = error;
      }
    }
  }
  inputs = inputs.filter((input) => input !== undefined);
  if (inputs.length === 0) throw refusal;
  return inputs;
}

/** Adds to `executions` as it goes, so that those before a breakdown are kept. */
async function execute(
  plan: Plan,
  system: System,
  input: unknown,
  random: Random,
  executions: Execution[],
): Promise<void> {
  const announce = (part: string): void =>
    announceRun(`Execution ${system.executions + 1}, ${part} of "${plan.definition.name}"`);
  system.beginCase();
  announce(plan.form === 'before-and-after' || plan.form === 'single' ? 'a case' : 'a source');
  if (plan.form === 'before-and-after') {
    executions.push(...(await system.executeAround(input)));
    return;
  }
  const source = await system.execute(input);
  executions.push(source);
  if (plan.form === 'single') return;
  const disturbances = plan.disturbances.length > 0 ? plan.disturbances : [undefined];
  let refusal: NotApplicable | undefined;
  for (const next of await followUpInputs(plan, source, random)) {
    for (const disturbance of disturbances) {
      announce(`follow-up ${executions.length}`);
      try {
        executions.push(await system.execute(next, disturbance));
      } catch (error) {
        if (!(error instanceof NotApplicable)) throw error;
        refusal = error;
      }
    }
  }
  if (refusal && executions.length === 1) throw refusal;
}

function afterBreakdown({ execution, cause: error }: Breakdown, earlier: readonly Execution[]): CaseOutcome {
  const [source = execution, ...followUps] = [...earlier, execution];
  const isFollowUp = followUps.length > 0;
  // Our client refused to send it, so the system has done nothing wrong.
  if (isFollowUp && error instanceof ValidationError)
    return { verdict: 'skipped', reason: "a follow-up's input broke the contract" };
  const reason = `The ${isFollowUp ? 'follow-up' : 'source'} failed: ${messageOf(error)}`;
  return { verdict: 'violated', source, followUp: execution, followUps, reason, thrown: { error } };
}

/** The same input and seed make the same follow-ups. It adds them, after the source, to `executions`. */
export async function runCase(
  plan: Plan,
  system: System,
  input: unknown,
  seed: number,
  executions: Execution[] = [],
): Promise<CaseOutcome> {
  try {
    await execute(plan, system, input, new SeededRandom(seed), executions);
    const [source, ...followUps] = executions as [Execution, ...Execution[]];
    return await judgeCase(plan, source, followUps);
  } catch (error) {
    if (error instanceof NotApplicable) return { verdict: 'skipped', reason: error.message };
    if (error instanceof Breakdown) return afterBreakdown(error, executions);
    const [source, ...followUps] = executions;
    if (error instanceof UsageError || source === undefined) throw error;
    // Such as a followUp that reads a field which the output lacks: the output is what the user needs to see.
    const reason = `A function of the relation failed on these outputs: ${messageOf(error)}`;
    return {
      verdict: 'violated',
      source,
      followUp: followUps[0] ?? source,
      followUps,
      reason,
      thrown: { error },
    };
  }
}
