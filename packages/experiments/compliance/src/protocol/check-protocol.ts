import type { Role, Run } from '@rehearsal/choreography';
import { describeExpected, type ExpectedMessage } from '@rehearsal/conformance';
import { announceRun } from '@rehearsal/core';
import { checkDuration, checkOptionNames, suggest, UsageError } from '@rehearsal/support';
import { findingOf, type RoleFinding } from '../finding';
import type { ProtocolOptions } from '../role-options';
import { Partners } from './partners';
import { asProblem, ScriptPlay } from './play-script';
import { Wording, type Line } from './wording';

function keyOf({ interaction, from }: ExpectedMessage): string {
  return `${interaction.id} ${from}`;
}

function checkDataNames(
  run: Run,
  lines: readonly Line[],
  { requests = {}, replies = {} }: ProtocolOptions,
): void {
  const calls = run.callees.flatMap((callee) =>
    callee.contract.operations.flatMap(({ names }) => names.map((name) => [callee.name, name])),
  );
  const events = run.hasBroker ? lines.map(({ to, operation }) => [to, operation]) : [];
  const known = [...calls, ...events].flatMap(([role, operation = '']) => [
    operation,
    `${role}.${operation}`,
  ]);
  const unknown = Object.keys({ ...requests, ...replies }).find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new UsageError(
      `protocol has data for "${unknown}", which is no operation. ${suggest(unknown, known)}`,
    );
}

/** A service that runs already has its partners' addresses from elsewhere, so the mocks would wait in vain. */
function refuseUnseen(run: Run, name: string, unseen: Line | undefined): void {
  if (unseen === undefined || run.service(name).isOurs) return;
  throw new UsageError(
    `The service runs already, so it cannot be given the mocks' addresses, and ${describeExpected(unseen)} ` +
      'would not be seen. Give it a command or a function that starts it, or pass protocol: false.',
  );
}

/** Plays the other roles by the model, once for each branch that they control. */
export async function checkProtocol(
  run: Run,
  { name }: Role,
  options: ProtocolOptions,
): Promise<RoleFinding[]> {
  checkOptionNames('protocol', options, ['requests', 'replies', 'timeout', 'quietFor', 'allowUnreached']);
  const timeout = checkDuration('timeout', options.timeout ?? 2000);
  const quietFor = checkDuration('quietFor', options.quietFor ?? 50);
  const wording = new Wording(run, Object.keys(options.requests ?? {}));
  const role = run.model.roleNamed(name);
  const scripts = run.model
    .branches()
    .map((whole) => whole.filter(({ from, to }) => from === role || to === role))
    .map((script) => script.map((one, at) => wording.lineOf(one, script.slice(0, at))))
    .filter((script) => script.length > 0);
  if (role === undefined || scripts.length === 0) {
    throw new UsageError(
      `${run.model.file} has no message of "${name}". Its participants: ${run.model.participants.join(', ')}.`,
    );
  }

  run.model.checkCallsOf(role, run.trace);
  const lines = scripts.flat();
  checkDataNames(run, lines, options);
  refuseUnseen(
    run,
    name,
    lines.find(({ from, kind }) => from === role && kind === 'request'),
  );
  const callbacks = lines.filter(({ isCallback }) => isCallback);

  const unreached = new Map(lines.filter(({ from }) => from !== role).map((one) => [keyOf(one), one]));
  const isWanted = (expected: ExpectedMessage): boolean => unreached.has(keyOf(expected));
  const findings = new Map<string, RoleFinding>();
  for (const script of scripts) {
    if (script !== scripts[0] && !script.some(isWanted)) continue;
    announceRun(`Branch ${scripts.indexOf(script) + 1} of the model`);
    await run.reset();
    const partners = new Partners(run, role, wording, options);
    partners.prepare(script, lines);
    const play = new ScriptPlay(run, script, { role, wording, partners, callbacks, timeout, quietFor });
    const problem = await play.play(isWanted).catch((error: unknown) => asProblem(run, error));
    const theirs = [...play.played].filter(({ from }) => from !== role);
    const others = run.problems().filter((other) => String(other) !== problem?.toString());
    const problems = problem === undefined ? others : [problem, ...others];
    if (problems.length > 0) {
      const subject =
        theirs.length === 0 ? 'at the start' : `after ${theirs.slice(-3).map(describeExpected).join('; ')}`;
      findings.set(subject, findingOf('protocol', subject, problems, run.timelineIfAny()));
    }
    partners.hangUp();
    for (const expected of theirs) unreached.delete(keyOf(expected));
  }

  // After a deviation, what lies behind it is unreached for that reason.
  if (findings.size > 0 || options.allowUnreached) return [...findings.values()];
  return [...new Set([...unreached.values()].map(describeExpected))].map((subject) => ({
    check: 'protocol',
    subject,
    message:
      'The service never came to this branch. Lead it there with requests and replies, or pass allowUnreached.',
  }));
}
