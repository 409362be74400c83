import { announceRun, observe, traceOf, type TraceSource } from '@rehearsal/core';
import { checkCount, checkOptionNames, checkSeed } from '@rehearsal/support';
import { toResult } from './explaining/to-result';
import type { AnyDefinition, RelationCheckOptions, RelationDefinition } from './relation-definition';
import type { RelationResult } from './relation-result';
import { checkRunnable, planOf, type Plan } from './running/plan';
import { readInputs } from './running/read-inputs';
import { Search } from './running/search';
import { searchTrace, type TraceCheckOptions } from './running/search-trace';

export interface RelationChecked {
  readonly kind: 'relation';
  readonly result: RelationResult;
}

function observed<Input, Output>(result: RelationResult): RelationResult<Input, Output> {
  observe<RelationChecked>({ kind: 'relation', result });
  return result as RelationResult<Input, Output>;
}

/** A claim about how executions of a system relate. Make one with `relation()`. */
export class Relation<Input = unknown, Output = unknown> {
  readonly name: string;
  readonly #plan: Plan;

  /** @internal */
  constructor(definition: AnyDefinition) {
    this.#plan = planOf(definition);
    this.name = definition.name;
  }

  /** Runs the system until a case breaks the relation, and shrinks that case. */
  async check(options: RelationCheckOptions = {}): Promise<RelationResult<Input, Output>> {
    checkOptionNames('A check of a relation', options, ['runs', 'seed', 'maxShrinks', 'deadlines']);
    const {
      runs,
      seed = 1,
      maxShrinks = 300,
      deadlines = { shrinking: Infinity, cases: Infinity },
    } = options;
    if (runs !== undefined) checkCount('runs', runs);
    checkSeed(seed);
    checkCount('maxShrinks', maxShrinks, 0);
    checkRunnable(this.#plan);
    const inputs = await readInputs(this.#plan.definition);
    const search = new Search(this.#plan, { runs, seed, maxShrinks, deadlines });
    const tally = await search.run(inputs).finally(() => announceRun(`After "${this.name}"`));
    const { executions, redactor } = search.system;
    const circumstances = { replay: { seed, runs }, executions, redactor };
    return observed(toResult(this.#plan, tally, circumstances));
  }

  /** Looks for sources and their follow-ups among the conversations of a trace. It runs nothing. */
  async checkTrace(
    trace: TraceSource,
    options: TraceCheckOptions<Input, Output> = {},
  ): Promise<RelationResult<Input, Output>> {
    const tally = await searchTrace(this.#plan, traceOf('checkTrace', trace).snapshot(), options);
    return observed(toResult(this.#plan, tally, { executions: 0 }));
  }

  toString(): string {
    return this.name;
  }
}

/** Checks a definition and makes a relation of it. */
export function relation<Input, Result = unknown, Prepared = undefined, Output = Result>(
  definition: RelationDefinition<Input, Result, Prepared, Output>,
): Relation<NoInfer<Input>, NoInfer<Output>> {
  return new Relation(definition as AnyDefinition);
}
