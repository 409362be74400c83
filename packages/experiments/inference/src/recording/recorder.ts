import type { Run } from '@rehearsal/choreography';
import { ValidationError } from '@rehearsal/core';
import {
  Breakdown,
  copyOf,
  fingerprint,
  isErrorReply,
  NotApplicable,
  StartAgain,
  System,
  testerOf,
  Unfinished,
  type Execution,
  type FollowUp,
  type SourceInputs,
} from '@rehearsal/metamorphic';
import { MutantFinder, type MessageMutant } from '@rehearsal/mutation';
import { formatValue, messageOf, ProcessError, UsageError } from '@rehearsal/support';
import type { MeasuredExecution } from '../pairs/pair';
import type { RecordedPair } from '../pairs/recording';
import { drawCases, type DrawnCase } from './draw-cases';
import { changedOutputs, squarePairs, type Margin } from './label-pairs';
import { measure, type Features } from './measure';

/** A fault that makes this many executions throw is plain to any test, and often slow. */
const MOST_BREAKDOWNS = 2;
/** What a reordering does depends on timing, and to the outputs a misrouted event is an omitted one. */
const UNUSED_OPERATORS = ['reorder', 'misroute'];

export interface RecorderOptions {
  readonly inputs: SourceInputs<unknown>;
  readonly execute: (input: unknown, run: Run) => unknown;
  readonly transformations: ReadonlyMap<string, FollowUp<unknown, unknown>>;
  readonly features?: Features | undefined;
  readonly cases: number;
  readonly faultyCases: number;
  readonly seed: number;
  /** The shortest wait after an execution. 0 says that the system has no silences. */
  readonly quietFor?: number | undefined;
  readonly margin: Margin;
  readonly signal?: AbortSignal | undefined;
}

interface Case {
  readonly input: unknown;
  readonly followUps: { readonly input: unknown; readonly original: RecordedPair }[];
}

function search<Result>({ trials }: System, action: () => Promise<Result>): Promise<Result> {
  return trials?.search(action) ?? action();
}

function execute(system: System, input: unknown): Promise<Execution> {
  const play = (): Promise<Execution> => system.execute(input);
  return system.trials?.judge({ play }) ?? play();
}

/** Runs cases on the system as it is, and the first of them again on faulty versions. */
export class Recorder {
  /** Those of the messages seen in the first cases, by id. */
  readonly messageMutants = new Map<string, MessageMutant>();
  /** Outputs that differ between two runs of one input on the system as it is. */
  readonly unsteady = new Set<string>();
  /** Why cases gave no pair, and how often. */
  readonly skipped = new Map<string, number>();
  /** The quiet that ended an execution of the system as it is. */
  wait = 0;
  #pairs: RecordedPair[] = [];
  #repeatable: Case[] = [];
  readonly #systems = new WeakMap<Run, System>();

  constructor(private readonly options: RecorderOptions) {}

  get pairs(): RecordedPair[] {
    return squarePairs(this.#pairs, this.unsteady);
  }

  async recordCorrect(run: Run, onCase?: (done: number, total: number) => void): Promise<void> {
    const { inputs, transformations, cases, seed } = this.options;
    const drawn = new Map<string, DrawnCase[]>();
    for (const name of transformations.keys()) drawn.set(name, await drawCases(inputs, cases, seed));
    const system = this.#systemOf(run);
    await search(system, async () => {
      await this.#recordCases(run, drawn, onCase);
      for (const { changed = [] } of await this.#repeat(system))
        for (const name of changed) this.unsteady.add(name);
    }).catch((error: unknown) => {
      throw error instanceof Unfinished
        ? new ProcessError(error.message.replace('settle.quietFor', '--quiet-for'))
        : error;
    });
    this.wait = system.trials?.silences.wait ?? 0;
  }

  /** `run` has the fault that `mutant` names. */
  async recordFaulty(run: Run, mutant: string): Promise<void> {
    const system = this.#systemOf(run);
    try {
      for (const pair of await search(system, () => this.#repeat(system)))
        this.#pairs.push({ ...pair, correct: false, mutant });
    } catch (error) {
      if (!(error instanceof Unfinished)) throw error;
    }
  }

  async #recordCases(
    run: Run,
    drawn: Map<string, DrawnCase[]>,
    onCase?: (done: number, total: number) => void,
  ): Promise<void> {
    const { faultyCases, signal } = this.options;
    [this.#pairs, this.#repeatable] = [[], []];
    for (const found of [this.messageMutants, this.unsteady, this.skipped]) found.clear();
    const [sources = []] = drawn.values();
    const seen = new Set<string>();
    const [system, tester] = [this.#systemOf(run), testerOf(run)];
    for (const [index, { input }] of sources.entries()) {
      if (signal?.aborted) return;
      // An input that came twice would be both searched and fresh.
      if (seen.size === seen.add(fingerprint(input)).size) continue;
      const source = await this.#executeCorrect(system, input, 'a source');
      const finder = new MutantFinder({ tester });
      const messages = source && index < faultyCases ? source.trace.messages : [];
      for (const mutant of messages.flatMap((message) => finder.add(message))) {
        if (!UNUSED_OPERATORS.includes(mutant.operator)) this.messageMutants.set(mutant.id, mutant);
      }
      const followUps = source ? await this.#followUp(system, source, index, drawn) : [];
      this.#pairs.push(...followUps.map(({ original }) => original));
      if (index < faultyCases && followUps.length > 0) this.#repeatable.push({ input, followUps });
      onCase?.(index + 1, sources.length);
    }
  }

  async #followUp(
    system: System,
    source: Execution,
    index: number,
    drawn: Map<string, DrawnCase[]>,
  ): Promise<Case['followUps']> {
    const { transformations, features } = this.options;
    const measured = measure(source, features);
    const followUps: Case['followUps'] = [];
    for (const [transformation, transform] of transformations) {
      const { random } = drawn.get(transformation)?.[index] as DrawnCase;
      let input: unknown;
      try {
        input = await transform(copyOf(source.input), source, random);
      } catch (error) {
        if (!(error instanceof NotApplicable))
          throw new UsageError(`The transformation "${transformation}" threw: ${messageOf(error)}`, {
            cause: error,
          });
        this.#skip(`${transformation}: ${error.message}`);
      }
      const next =
        input === undefined ? undefined : await this.#executeCorrect(system, input, transformation);
      if (next === undefined) continue;
      const followUp = measure(next, features);
      followUps.push({
        input,
        original: { case: index, transformation, correct: true, source: measured, followUp },
      });
    }
    return followUps;
  }

  async #executeCorrect(system: System, input: unknown, whose: string): Promise<Execution | undefined> {
    try {
      let execution = await execute(system, input);
      if (this.#repeatable.length === 0 && (await system.learnIds(execution)))
        execution = await execute(system, input);
      return isErrorReply(execution.output) ? this.#skip(`${whose}: the reply was an error`) : execution;
    } catch (error) {
      if (!(error instanceof Breakdown)) throw error;
      if (error.cause instanceof ValidationError && this.options.transformations.has(whose))
        return this.#skip(`${whose}: the follow-up broke the contract`);
      const problem = `The system as it is failed on ${formatValue(system.redactor.value(input), 200)}: ${messageOf(error.cause)}`;
      throw system.redactor.error(new ProcessError(problem, { cause: error.cause }));
    }
  }

  /** Runs the first cases again, and gives the pairs whose outputs have changed. */
  async #repeat(system: System): Promise<RecordedPair[]> {
    const { features, margin, signal } = this.options;
    let breakdowns = 0;
    const attempt = async (input: unknown): Promise<MeasuredExecution | undefined> => {
      if (breakdowns >= MOST_BREAKDOWNS || signal?.aborted) return undefined;
      try {
        const execution = await execute(system, input);
        return isErrorReply(execution.output) ? undefined : measure(execution, features);
      } catch (error) {
        if (error instanceof StartAgain || error instanceof UsageError) throw error;
        return void breakdowns++;
      }
    };
    const pairs: RecordedPair[] = [];
    for (const { input, followUps } of this.#repeatable) {
      const source = await attempt(input);
      for (const { input: next, original } of followUps) {
        const followUp = source && (await attempt(next));
        if (!source || !followUp) continue;
        const changed = changedOutputs(original, { source, followUp }, margin);
        if (changed.length > 0) pairs.push({ ...original, source, followUp, changed });
      }
    }
    return pairs;
  }

  #systemOf(run: Run): System {
    const { execute: act, quietFor } = this.options;
    const system =
      this.#systems.get(run) ??
      new System(
        { reset: () => run.reset(), run: (input) => act(input, run), observe: run, settle: { quietFor } },
        { leastWait: Math.max(this.wait, run.hasBroker ? 50 : 0) },
      );
    this.#systems.set(run, system);
    return system;
  }

  #skip(reason: string): undefined {
    this.skipped.set(reason, (this.skipped.get(reason) ?? 0) + 1);
  }
}
