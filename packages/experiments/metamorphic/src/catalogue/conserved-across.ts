import {
  choosesMessage,
  formatMessages,
  formatPattern,
  type Message,
  type MessagePattern,
  type Trace,
} from '@rehearsal/core';
import { checkOptionNames, formatValue, isPlainObject, UsageError } from '@rehearsal/support';
import { combine, Expectation, HOLDS, vacuous, violated, type Finding, type Parting } from '../expectation';
import { isLost } from '../messages/is-lost';
import { valuesAt } from '../values/field-paths';
import { checkTolerance, Quantity, type Tolerance } from '../values/quantity';
import { checkPatterns } from './check-patterns';
import { checkWord } from './check-word';
import { checkSelector, sumOf } from './read-output';

/** One stage of a quantity's way: the messages that carry it, and where in them it is. */
export interface Hop {
  readonly of: MessagePattern | readonly MessagePattern[];
  /** A path in the body, or a function of the message. */
  readonly at: string | ((message: Message) => unknown);
}

export interface HopOptions {
  /** What must balance: each conversation, or only the execution as a whole. Default: `conversation`. */
  readonly per?: 'conversation' | 'execution' | undefined;
  readonly tolerance?: Tolerance | undefined;
}

function checkHops(hops: readonly Hop[]): void {
  const isList: boolean = Array.isArray(hops);
  const isHop = (hop: unknown): boolean => isPlainObject(hop) && hop.of !== undefined && hop.at !== undefined;
  if (!isList || hops.length < 2 || !hops.every(isHop)) {
    throw new UsageError(
      `conservedAcross takes a list of two or more hops, each { of: pattern, at: path }, not ${formatValue(hops)}.`,
    );
  }
  for (const hop of hops) {
    checkOptionNames('A hop', hop, ['of', 'at']);
    checkSelector('at', hop.at);
    checkPatterns('of', hop.of);
  }
}

/** A message that was lost carried nothing, unless the hop is about what became of it. */
function carries(message: Message, pattern: MessagePattern): boolean {
  return choosesMessage(pattern, message) && (pattern.outcome !== undefined || !isLost(message));
}

function amountIn(message: Message, { at }: Hop): Quantity | undefined {
  const found = typeof at === 'string' ? valuesAt(message.body?.value, at) : [at(message)];
  return found.length === 0 ? undefined : sumOf(found);
}

function balance(
  trace: Trace,
  hops: readonly Hop[],
  side: keyof Parting,
  tolerance: Tolerance | undefined,
): Finding {
  const stages = hops.map((hop) => {
    const patterns = [hop.of].flat();
    const messages = trace.messages.filter((message) =>
      patterns.some((pattern) => carries(message, pattern)),
    );
    const amounts = messages.map((message) => amountIn(message, hop));
    const total = Quantity.sum(amounts.filter((amount) => amount !== undefined));
    const shown = trace.redactor.value(total.value, typeof hop.at === 'string' ? hop.at : '');
    const title = `${formatValue(shown)} in ${patterns.map((pattern) => formatPattern(pattern, trace.redactor)).join(' or ')}`;
    return { hop, messages, total, title, blank: messages[amounts.indexOf(undefined)] };
  });
  const where = side === 'source' ? 'the source' : 'the follow-up';
  for (const [index, stage] of stages.entries()) {
    const { hop, blank, total, messages } = stage;
    const field = typeof hop.at === 'string' ? ` at "${hop.at}"` : '';
    if (blank)
      return violated(`In ${where}, this message has no number${field}:\n  ${String(blank)}`, undefined, {
        [side]: blank,
      });
    const before = stages[index - 1];
    if (before === undefined || total.isNear(before.total, tolerance)) continue;
    const lines = [before, stage].map(
      ({ title, messages }) => `${title}\n${formatMessages(messages) || '  (no message)'}`,
    );
    return violated(
      `In ${where}, the quantity changes from one hop to the next:\n${lines.join('\n')}`,
      undefined,
      { [side]: messages[0] ?? before.messages[0] },
    );
  }
  return stages.some(({ messages }) => messages.length > 0) ? HOLDS : vacuous('no message matched a hop');
}

/** Within each execution, a quantity adds up to the same at every hop. It needs no follow-up. */
export function conservedAcross(hops: readonly Hop[], options: HopOptions = {}): Expectation {
  checkHops(hops);
  checkOptionNames('conservedAcross', options, ['per', 'tolerance']);
  const per = checkWord('per', options.per, 'conversation', 'execution');
  const tolerance = checkTolerance(options.tolerance);
  return Expectation.ofEach(
    'conservedAcross',
    ({ trace }, side) => {
      const parts = per === 'execution' || trace.length === 0 ? [trace] : trace.conversations();
      return combine(parts.map((part) => balance(part, hops, side, tolerance)));
    },
    { readsMessages: true, patterns: hops.flatMap(({ of }) => of) },
  );
}
