import {
  carriedValue,
  checkPattern,
  choosesMessage,
  DEFAULT_CONVERSATION,
  requireWhole,
  type Message,
  type MessagePattern,
  type Trace,
} from '@rehearsal/core';
import { checkOptionNames, SeededRandom } from '@rehearsal/support';
import type { Transformation } from '../catalogue/transformations';
import { NotApplicable, type Execution } from '../execution';
import { sentInput } from '../messages/sent-input';
import { groupBy } from '../values/group-by';
import { fingerprint } from '../values/outline';
import { isErrorReply } from '../values/plain-output';
import { judgeCase } from './judge-case';
import { NameCheck } from './name-check';
import { admits, answerOf, misuse, type Plan } from './plan';
import { followUpInputs } from './run-case';
import { Tally } from './tally';

export interface TraceCheckOptions<Input = unknown, Output = unknown> {
  /** The message that opens an execution. Conversations without one are left out. Default: their first. */
  readonly start?: MessagePattern | undefined;
  /** Default: what a client takes to send that message again. */
  readonly input?: ((conversation: Trace, start: Message) => Input) | undefined;
  /** Default: the plain value of its reply. */
  readonly output?: ((conversation: Trace, start: Message) => Output) | undefined;
  /** Whether `other` is a follow-up of `source`. Default: whether the relation could have made its input. */
  // A method, so that relations on different inputs fit in one Relation[].
  pairs?(this: void, source: Execution<Input, Output>, other: Execution<Input, Output>): boolean;
}

/** Messages with no id are no one story, so each call among them stands alone. */
function storiesIn(trace: Trace): Trace[] {
  return trace.conversations().flatMap((conversation) => {
    if (conversation.messages[0]?.conversation !== DEFAULT_CONVERSATION) return [conversation];
    const calls = groupBy(conversation, ({ opener }) => opener);
    return [...calls.values()].map((messages) => trace.select(messages));
  });
}

function executionsIn(whole: Trace, options: TraceCheckOptions): [Execution, Message][] {
  const pattern = checkPattern(options.start ?? {});
  whole.checkNames(pattern);
  return storiesIn(whole).flatMap((trace) => {
    const start = trace.messages.find((message) => choosesMessage(pattern, message));
    const reply = trace.messages.find(({ answers }) => start && answers === start);
    // One that the recording ends in the middle of would differ from its partner for no fault of the system's.
    const isUnanswered = start?.kind === 'request' && reply === undefined && !options.output;
    if (start === undefined || isUnanswered || trace.messages.some(({ outcome }) => outcome === 'pending'))
      return [];
    const input = options.input ? options.input(trace, start) : sentInput(start);
    const output = options.output
      ? options.output(trace, start)
      : isErrorReply(reply)
        ? reply
        : reply && carriedValue(reply);
    return [[{ input, output, trace }, start]];
  });
}

/** Only calls of one operation are a pair. An id that opens several conversations is not fresh, so it sets them apart. */
function executionsByGroup(trace: Trace, options: TraceCheckOptions): [Execution, string | undefined][] {
  const executions = executionsIn(trace, options);
  const uses = groupBy(executions, ([, start]) => start.operation);
  return executions.map(([execution, { to, operation, template }]) => [
    execution,
    options.input ? undefined : `${to} ${uses.get(operation)?.length === 1 ? template : operation}`,
  ]);
}

/** Each list is one case: a source's follow-ups. */
async function casesFor(
  plan: Plan,
  source: Execution,
  peers: Map<string, Execution[]>,
): Promise<Execution[][]> {
  const { followUp, followUps } = plan.definition;
  const { leadsTo } = (followUp ?? {}) as Partial<Transformation>;
  const others = (key: string): Execution[] => peers.get(key)?.filter((other) => other !== source) ?? [];
  if (leadsTo) {
    return [...peers].flatMap(([key, [first]]) =>
      leadsTo(source.input, first?.input) ? others(key).map((other) => [other]) : [],
    );
  }
  const found = (await followUpInputs(plan, source, new SeededRandom(1))).map((input) =>
    others(fingerprint(input)),
  );
  if (followUps === undefined) return found.flat().map((other) => [other]);
  return found.every((list) => list.length > 0) ? [found.flatMap((list) => list.slice(0, 1))] : [];
}

/** Checks a relation on the conversations of a trace, without running anything. */
export async function searchTrace(plan: Plan, trace: Trace, options: TraceCheckOptions): Promise<Tally> {
  checkOptionNames('checkTrace', options, ['start', 'input', 'output', 'pairs']);
  const { definition, expectations, transforms } = plan;
  const { pairs } = options;
  const isSingle = !transforms && !pairs && expectations.every(({ needs }) => needs.standsAlone);
  if (!transforms && !pairs && !isSingle)
    throw misuse(definition, 'it has no followUp to find pairs by. Give checkTrace the option "pairs".');
  const executions = executionsByGroup(trace, options);
  const names = new NameCheck(plan);
  for (const [execution] of executions) names.note(execution);
  names.refuseSlips(trace);
  const groups = new Map(
    [...groupBy(executions, ([, group]) => group)].map(([group, members]) => [
      group,
      groupBy(
        members.map(([execution]) => execution),
        ({ input }) => fingerprint(input),
      ),
    ]),
  );
  const tally = new Tally();
  for (const [source, group] of executions) {
    try {
      if (!admits(definition, source.input)) throw new NotApplicable('the input did not meet "given"');
      const chosen =
        pairs &&
        executions.flatMap(([other]) =>
          other !== source && answerOf(definition, 'pairs', pairs(source, other)) ? [[other]] : [],
        );
      const cases =
        chosen ??
        (isSingle ? [[]] : await casesFor(plan, source, groups.get(group) ?? new Map<string, Execution[]>()));
      if (cases.length === 0) throw new NotApplicable('no other conversation is its follow-up');
      for (const followUps of cases) {
        tally.add(await judgeCase({ ...plan, form: 'follow-ups' }, source, followUps));
        if (tally.failure === undefined) continue;
        if (expectations.some(({ needs }) => needs.readsMessages)) requireWhole(trace);
        return tally;
      }
    } catch (error) {
      if (!(error instanceof NotApplicable)) throw error;
      tally.add({ verdict: 'skipped', reason: error.message });
    }
  }
  return tally;
}
