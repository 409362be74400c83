import { DEFAULT_CONVERSATION, traceIdOf, type Message } from '@rehearsal/core';

/** A request, from when it was seen to when its reply was. */
interface Call {
  readonly from: string | undefined;
  readonly to: string;
  readonly start: number;
  readonly end: number;
  /** Undefined when nothing ties it to the request that caused it. */
  readonly conversation: string | undefined;
}

/** The role that the load was sent to, and the mean latency that the load saw. */
interface Entry {
  readonly role: string;
  readonly latency: number;
}

export interface OwnTimes {
  readonly times: Record<string, number>;
  /** Those whose calls mostly belong to no conversation, so that their waiting cannot be told from their work. */
  readonly untiedRoles: readonly string[];
}

function callsOf(messages: readonly Message[], [begin, end]: readonly [number, number]): Call[] {
  const recent = messages.filter(({ time }) => time >= begin);
  const replyTimes = new Map(recent.map(({ answers, time }) => [answers, time]));
  const warmUp = new Set(messages.flatMap(({ time, headers }) => (time < begin && traceIdOf(headers)) || []));
  return recent.flatMap((message): Call[] => {
    const { answers, from, to, time: start } = message;
    if (answers || message.kind !== 'request' || to === undefined || start > end) return [];
    const id = traceIdOf(message.headers) ?? message.conversation;
    if (warmUp.has(id)) return [];
    const conversation = id === DEFAULT_CONVERSATION ? undefined : id;
    return [{ from, to, start, end: replyTimes.get(message) ?? end, conversation }];
  });
}

/** An unknown sender is taken to be the role that was serving the innermost call around this one. */
function withSender(call: Call, _: number, calls: readonly Call[]): Call {
  if (call.from !== undefined) return call;
  const outer = calls.findLast(
    ({ to, start, end }) => to !== call.to && start <= call.start && end >= call.end,
  );
  return { ...call, from: outer?.to };
}

/** The stretches of a conversation in which calls were open, each with those calls, oldest first. */
function* stretchesOf(calls: readonly Call[]): Generator<{ length: number; open: Call[] }> {
  const moments = calls.flatMap(({ start, end }) => [start, end]).sort((one, other) => one - other);
  for (const [index, moment] of moments.entries()) {
    const open = calls.filter(({ start, end }) => start <= moment && end > moment);
    if (open.length > 0) yield { length: (moments[index + 1] ?? moment) - moment, open };
  }
}

/** A role is at work while the latest open call that involves it is one that it received. */
function rolesAtWork(open: readonly Call[]): string[] {
  const roles = [...new Set(open.map(({ to }) => to))];
  return roles.filter((role) => open.findLast(({ from, to }) => from === role || to === role)?.to === role);
}

function untiedRolesOf(calls: readonly Call[]): string[] {
  const balance = new Map<string, number>();
  for (const { from, conversation } of calls) {
    if (from !== undefined)
      balance.set(from, (balance.get(from) ?? 0) + (conversation === undefined ? 1 : -1));
  }
  return [...balance].flatMap(([role, excess]) => (excess > 0 ? [role] : []));
}

/** Each role's mean time in a conversation, less the time for which it waited for other roles. */
export function ownTimesOf(
  messages: readonly Message[],
  window: readonly [number, number],
  entry: Entry | undefined,
): OwnTimes {
  const calls = callsOf(messages, window).sort((one, other) => one.start - other.start);
  const conversations = new Map<string, Call[]>();
  for (const call of calls) {
    if (call.conversation === undefined) continue;
    const known = conversations.get(call.conversation);
    if (known) known.push(call);
    else conversations.set(call.conversation, [call]);
  }

  const times = new Map<string, number>();
  let recorded = 0;
  for (const conversation of conversations.values()) {
    for (const { length, open } of stretchesOf(conversation.map(withSender))) {
      const part = length / conversations.size;
      recorded += part;
      for (const role of rolesAtWork(open)) times.set(role, (times.get(role) ?? 0) + part);
    }
  }
  // The load itself may pass no interceptor. What the recorded calls do not explain is then its receiver's time.
  if (entry && conversations.size > 0 && !times.has(entry.role) && Number.isFinite(entry.latency)) {
    times.set(entry.role, Math.max(0, entry.latency - recorded));
  }
  const untiedRoles = untiedRolesOf(calls).filter((role) => times.has(role) || role === entry?.role);
  return { times: untiedRoles.length > 0 ? {} : Object.fromEntries(times), untiedRoles };
}
