import {
  DEFAULT_CONVERSATION,
  formatDifferences,
  hasArrived,
  patternDifferences,
  type Message,
} from '@rehearsal/core';
import type { Result } from '@rehearsal/support';
import type { ExpectedMessage } from '../interaction';
import { isLost } from './arrivals';
import { Attempts } from './attempts';
import type { Stepper } from './stepper';

export type ConformanceVerdict = 'conforms' | 'deviates' | 'incomplete';

export interface Deviation {
  /** The first message of its conversation that the model does not allow. */
  readonly message: Message;
  /** The role that sent it. For an unknown sender, the one that the model has for it; undefined if that is not one. */
  readonly blame: string | undefined;
  /** What the model allowed in its place. */
  readonly allowed: readonly ExpectedMessage[];
  /** @internal Where the model has this message, if anywhere. */
  readonly drawnAs: readonly ExpectedMessage[];
  /** @internal */
  readonly hints: readonly string[];
}

export interface ConversationResult extends Result<ConformanceVerdict> {
  readonly conversation: string;
  readonly deviation: Deviation | undefined;
  /** For an incomplete conversation: the messages of which one must come next. */
  readonly owed: readonly ExpectedMessage[];
  /** @internal The messages that the model accepted. */
  readonly accepted: readonly Message[];
  /** @internal The messages that never arrived. */
  readonly lost: readonly Message[];
}

/** A conversation's result before it is put into words. */
export type Replayed = Omit<ConversationResult, 'passed' | 'message' | 'toString'>;

function hintsFor(stepper: Stepper, message: Message): string[] {
  const steps = stepper.stepsOf(message);
  const hints = stepper.nearMisses(message).map(({ pattern = {}, expected }) => {
    const differences = formatDifferences(patternDifferences(pattern, message), message.redactor);
    return `It does not match the pattern of "${expected.interaction.name}":\n${differences}`;
  });
  if (stepper.mayEnd) {
    hints.push('The conversation could have ended here.');
    if (message.conversation === DEFAULT_CONVERSATION && steps.length > 0)
      hints.push(
        'Messages with no id form one conversation. If this one begins another, pass the traceparent header on, or use the correlate option.',
      );
  }
  for (const step of steps) {
    for (const { side, nest } of step.binders) {
      const [role, service] = [
        step.expected[side],
        side === 'from' ? message.fromService : message.toService,
      ];
      if (service !== undefined && stepper.state.next.has(step))
        hints.push(
          `The model allows this message here for another instance of ${role}, but not for "${service}".`,
        );
      else if (nest.perService && nest.most < Infinity)
        hints.push(
          `The participantMultiplicity of ${role} lets "${step.expected.interaction.name}" happen at most ${nest.most} times.`,
        );
    }
  }
  return [...new Set(hints)];
}

function deviationAt(stepper: Stepper, message: Message): Deviation {
  const drawnAs = stepper.stepsOf(message).map(({ expected }) => expected);
  const senders = new Set(drawnAs.map(({ from }) => from));
  const blame = message.from ?? (senders.size === 1 ? drawnAs[0]?.from : undefined);
  return { message, blame, allowed: stepper.enabled, drawnAs, hints: hintsFor(stepper, message) };
}

/** Replays the messages of one conversation, up to the first that deviates. */
export function checkConversation(stepper: Stepper, messages: readonly Message[]): Replayed {
  const accepted: Message[] = [];
  const lost: Message[] = [];
  const undelivered: ExpectedMessage[] = [];
  const common = { conversation: messages[0]?.conversation ?? DEFAULT_CONVERSATION, accepted, lost };
  stepper.foresee(messages);
  const attempts = new Attempts(stepper);
  for (const message of messages) {
    const before = stepper.state;
    const fate = attempts.allows(message) ? stepper.advance(message) : 'deviates';
    if (fate === 'deviates')
      return { ...common, verdict: fate, deviation: deviationAt(stepper, message), owed: [] };
    if (fate === 'accepted') accepted.push(message);
    if (fate === 'ignored' ? !isLost(message) : hasArrived(message)) continue;
    lost.push(message);
    // It was sent in its turn, but it is still held, or nobody took it.
    if (fate === 'accepted')
      undelivered.push(
        ...stepper.stepsOf(message).flatMap((step) => (before.next.has(step) ? step.expected : [])),
      );
  }
  const isWhole = stepper.mayEnd && accepted.every(hasArrived);
  return {
    ...common,
    verdict: isWhole ? 'conforms' : 'incomplete',
    deviation: undefined,
    owed: undelivered.length > 0 ? undelivered : stepper.owed,
  };
}
