import { checkCount, checkOptionNames, UsageError } from '@rehearsal/support';
import { StateBound } from '../automata/state-bound';
import { compileLabel } from '../compiling/compile-label';
import type { CompiledRule } from '../compiling/compiled-rule';
import { DefinitionSite } from '../definition/definition-site';
import type { Label } from '../definition/label';
import { checkRules, type Rule } from '../rule';
import type {
  ControllabilityResult,
  RefinementResult,
  SatisfiabilityResult,
  TriggerabilityResult,
} from './analysis-results';
import { askControllable } from './ask-controllable';
import { askRefines, askSatisfiable, askTriggerable } from './questions';
import { Translation } from './translation';

export interface AnalysisOptions {
  /** A search that passes this many states throws a `LimitError`. Default: 100,000. */
  readonly maxStates?: number | undefined;
}

function compiledOf(rules: Rule | readonly Rule[]): CompiledRule[] {
  return [...new Set(checkRules(rules))].map(({ compiled }) => compiled);
}

/** Questions about a set of rules, answered for all traces at once. A vacuous rule counts as met. */
export class RuleAnalysis {
  readonly #rules: readonly CompiledRule[];
  readonly #bound: StateBound;

  /** @internal */
  constructor(rules: Rule | readonly Rule[], options: AnalysisOptions) {
    checkOptionNames('analyseRules', options, ['maxStates']);
    this.#rules = compiledOf(rules);
    this.#bound = new StateBound(checkCount('maxStates', options.maxStates ?? 100_000));
  }

  /** Does some trace meet all the rules? */
  satisfiable(): SatisfiabilityResult {
    return askSatisfiable(new Translation(this.#rules, this.#bound));
  }

  /** For each rule, does some trace meet all the rules and match its antecedent? */
  triggerable(): TriggerabilityResult {
    return askTriggerable(new Translation(this.#rules, this.#bound));
  }

  /** Does every trace that meets these rules meet the others too? */
  refines(others: Rule | readonly Rule[]): RefinementResult {
    const weaker = compiledOf(others);
    return askRefines(this.#rules, weaker, new Translation([...this.#rules, ...weaker], this.#bound));
  }

  /** Can the system keep the rules, if messages with the label `environment` are not its to choose? */
  controllable(options: { readonly environment: Label }): ControllabilityResult {
    const environment = (options as Partial<typeof options> | undefined)?.environment;
    if (environment === undefined) {
      throw new UsageError(
        'controllable needs a label for the inputs, such as { environment: { from: "customer" } }.',
      );
    }
    checkOptionNames('controllable', options, ['environment']);
    return askControllable(
      this.#rules,
      compileLabel(environment, new DefinitionSite('The option "environment"')),
      this.#bound,
    );
  }
}

export function analyseRules(rules: Rule | readonly Rule[], options: AnalysisOptions = {}): RuleAnalysis {
  return new RuleAnalysis(rules, options);
}
