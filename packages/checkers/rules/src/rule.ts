import { types } from 'node:util';
import {
  findTrace,
  observe,
  plainValue,
  Redactor,
  traceOf,
  type Message,
  type Trace,
  type TraceSource,
} from '@rehearsal/core';
import { asResult, formatValue, isAsymmetricMatcher, UsageError } from '@rehearsal/support';
import { compileRule } from './compiling/compile-rule';
import type { CompiledRule } from './compiling/compiled-rule';
import { DefinitionSite } from './definition/definition-site';
import { mapLeaves } from './definition/pattern-leaves';
import type { RuleDefinition } from './definition/rule-definition';
import { drawRule } from './drawing/draw-rule';
import { explainJudgement } from './explaining/explain-judgement';
import { judgeTrace } from './live/judge-trace';
import { indexExecutions } from './matching/index-trace';
import { judge } from './matching/judge';
import { checkRuleAnswerable, checkRuleNames, misnamedIn, refuseUnreadBreach } from './rule-names';
import type { RuleResult } from './rule-result';

const TRUNCATED = 'The trace file was cut off, so messages may be missing from its end.';

export interface RuleChecked {
  readonly kind: 'rule';
  readonly rule: Rule;
  readonly result: RuleResult;
  readonly messages: readonly Message[];
}

/** A property of a trace. Make one with `rule()`, a shorthand such as `never()`, or `loadRules()`. */
export class Rule {
  readonly name: string;
  /** The plain data that it was made from. */
  readonly definition: RuleDefinition;
  readonly #compiled: CompiledRule;

  /** @internal */
  constructor(definition: RuleDefinition) {
    this.#compiled = compileRule(definition);
    this.name = definition.name;
    this.definition = definition;
  }

  /** @internal */
  get compiled(): CompiledRule {
    return this.#compiled;
  }

  /** The verdict on the messages so far. A rule that names what the trace cannot have is refused. */
  check(source: TraceSource): RuleResult {
    const trace = traceOf('rule.check', source);
    const result = this.judge(trace);
    // These two could be a misspelt name's doing and still pass. Of the others, a name may be yet to come.
    if (result.verdict !== 'satisfied' && result.verdict !== 'vacuous') return result;
    checkRuleNames(this.#compiled, trace);
    refuseUnreadBreach(this.#compiled, trace);
    return result;
  }

  /** @internal The verdict, with the names taken on trust. */
  judge(trace: Trace): RuleResult {
    checkRuleAnswerable(this.#compiled, this.name, trace);
    const facts = explainJudgement(this.#compiled, judgeTrace(this.#compiled, trace), trace.redactor);
    const result = asResult(facts, 'satisfied');
    observe<RuleChecked>({ kind: 'rule', rule: this, result, messages: trace.messages });
    const caveat = trace.truncated ? TRUNCATED : trace.missingSpans;
    if (caveat === undefined) return result;
    // What the trace lacks could overturn the verdict, so none passes.
    return asResult({ ...facts, message: `${facts.message}\n\n${caveat}` }, undefined);
  }

  /** The verdict on the source's messages followed by the follow-up's. A pattern picks one with `execution`. */
  checkExecutions(
    source: Trace | { readonly trace?: Trace | undefined },
    followUp: Trace | { readonly trace?: Trace | undefined },
  ): RuleResult {
    const [first, second] = [this.#traceOf(source), this.#traceOf(followUp)];
    for (const trace of [first, second]) checkRuleAnswerable(this.#compiled, this.name, trace);
    const misnamed = misnamedIn(this.#compiled, first) && misnamedIn(this.#compiled, second);
    if (misnamed) throw misnamed;
    const redactor = new Redactor([...first.redactor.paths, ...second.redactor.paths]);
    const judgement = judge(this.#compiled, indexExecutions(first, second));
    const passing = first.incomplete || second.incomplete ? undefined : 'satisfied';
    return asResult(explainJudgement(this.#compiled, judgement, redactor), passing);
  }

  /** The rule in the visual notation. */
  toSvg(): string {
    return drawRule(this.#compiled, new Redactor());
  }

  /** The definition as a rule file holds it. Throws if it has a function, which would be lost. */
  toJSON(): RuleDefinition {
    return mapLeaves(plainValue(this.definition), (leaf, path) => {
      if (types.isRegExp(leaf))
        return { $regex: leaf.source, ...(leaf.flags !== '' && { $flags: leaf.flags }) };
      if (typeof leaf !== 'function' && !isAsymmetricMatcher(leaf)) return leaf;
      const advice = 'Use a variable and a guard such as "amount > 0".';
      throw DefinitionSite.ofRule(this.name)
        .at(...path)
        .error(`a function or a matcher cannot be stored. ${advice}`);
    }) as RuleDefinition;
  }

  toString(): string {
    return this.name;
  }

  #traceOf(execution: unknown): Trace {
    const trace = findTrace(execution);
    if (trace) return trace;
    throw DefinitionSite.ofRule(this.name).error(
      'an execution has no trace. Give the relation something to "observe".',
    );
  }
}

/** Checks a definition and makes a rule of it. */
export function rule(definition: RuleDefinition): Rule {
  return new Rule(definition);
}

/** One rule or several, as a list that is not empty. */
export function checkRules(given: Rule | readonly Rule[]): Rule[] {
  const rules = [given].flat();
  if (rules.length === 0) throw new UsageError('Expected at least one rule, but the list is empty.');
  for (const candidate of rules as unknown[]) {
    if (candidate instanceof Rule) continue;
    throw new UsageError(
      `Expected a rule from rule(), a shorthand or await loadRules(), not ${formatValue(candidate, 60)}.`,
    );
  }
  return rules;
}
