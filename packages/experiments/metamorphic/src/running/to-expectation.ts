import { Rule, spansExecutions, type RuleResult } from '@rehearsal/rules';
import { formatValue, messageOf, UsageError } from '@rehearsal/support';
import type { Execution } from '../execution';
import { Expectation, HOLDS, vacuous, violated, type Finding, type Parting } from '../expectation';
import type { Comparison } from '../relation-definition';

function findingOf(
  { verdict, message, violation, rule }: RuleResult,
  sides: Partial<Record<keyof Parting, Execution>>,
): Finding {
  if (verdict === 'satisfied') return HOLDS;
  if (verdict === 'vacuous') return vacuous(`the rule "${rule}" was not triggered`);
  const culprit =
    violation?.consequents.find(({ forbidden }) => forbidden)?.forbidden ??
    Object.values(violation?.points ?? {}).at(-1);
  const [side] =
    Object.entries(sides).find(([, { trace }]) => culprit && trace.messages.includes(culprit)) ?? [];
  return violated(message, undefined, side === undefined ? undefined : { [side]: culprit });
}

/** A rule that names no execution is about each by itself: the source's payment must not pay for the follow-up's order. */
function fromRule(rule: Rule): Expectation {
  if (!spansExecutions(rule.compiled)) {
    return Expectation.ofEach(
      rule.name,
      (execution, side) => findingOf(rule.check(execution.trace), { [side]: execution }),
      { readsMessages: true },
    );
  }
  const judge = (source: Execution, followUp: Execution): Finding =>
    findingOf(rule.checkExecutions(source, followUp), { source, followUp });
  return Expectation.pairwise(rule.name, judge, { readsMessages: true });
}

function fromFunction(compare: Comparison<unknown, unknown>): Expectation {
  const name = compare.name === '' || compare.name === 'expect' ? 'The expectation' : compare.name;
  return new Expectation(name, async (source, followUps) => {
    for (const followUp of followUps) {
      let answer: unknown;
      try {
        answer = await compare(source, followUp, followUps);
      } catch (error) {
        if (error instanceof UsageError) throw error;
        return violated(messageOf(error), followUp);
      }
      if (answer === false) return violated(`${name} gave false.`, followUp);
      if (answer === true || answer === undefined) continue;
      throw new UsageError(
        `expect must give true or false, or throw, but it gave ${formatValue(answer, 80)}.`,
      );
    }
    return HOLDS;
  });
}

export function toExpectation(given: unknown): Expectation {
  if (given instanceof Expectation) return given;
  if (given instanceof Rule) return fromRule(given);
  if (typeof given === 'function') return fromFunction(given as Comparison<unknown, unknown>);
  throw new UsageError(
    `expect takes a function, a rule, or an expectation such as subset(), not ${formatValue(given, 80)}.`,
  );
}
