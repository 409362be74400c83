import {
  matchesOperation,
  observations,
  observe,
  Trace,
  traceOf,
  type Message,
  type MessageOutline,
  type MessagePattern,
  type TraceSource,
} from '@rehearsal/core';
import { checkOptionNames, checkSeed, SeededRandom } from '@rehearsal/support';
import { Coverage } from './analysis/coverage';
import { realisabilityProblems, type ModelProblem } from './analysis/realisability';
import { coveringRuns, randomRun, type RunMessage } from './analysis/runs';
import { readLayout } from './bpmn/read-layout';
import type { CompiledModel } from './compile/compile-model';
import { operationKeys } from './compile/link-replies';
import { statedValues } from './compile/task-pattern';
import { ConformanceResult } from './conformance-result';
import type { ExpectedMessage, Interaction } from './interaction';
import type { Layout } from './layout';
import { nameKey } from './names';
import type { Step } from './net/net';
import { checkConversation } from './replay/check-conversation';
import { Positions } from './replay/positions';
import { spanAllowance } from './replay/span-allowance';
import { meetsPattern, standIn } from './replay/step-match';
import { Stepper } from './replay/stepper';
import { Vocabulary } from './replay/vocabulary';
import { refuseUnmatchedParticipant } from './unmatched-participant';
import { TaskNames } from './unmatched-task';

export interface ModelChecked {
  readonly kind: 'model';
  readonly model: Model;
  readonly result: ConformanceResult;
  /** The result's text at the time, since it changes with the fate of its messages. */
  readonly text: string;
  readonly messages: readonly Message[];
}

/** A BPMN model, which says in what order the roles may exchange messages. It comes from `loadModel`. */
export class Model {
  readonly file: string;
  /** Their names, sorted. */
  readonly participants: readonly string[];
  /** In the order of the file. */
  readonly interactions: readonly Interaction[];
  readonly #compiled: CompiledModel;
  readonly #reached = new Set<string>();

  /** @internal */
  constructor(compiled: CompiledModel) {
    this.#compiled = compiled;
    this.file = compiled.document.file;
    this.participants = [...compiled.participants].sort();
    this.interactions = [...compiled.interactions.values()].sort((one, other) => one.line - other.line);
  }

  /** Replays each conversation of the trace. Throws if a name in the model matches nothing there. */
  check(source: TraceSource): ConformanceResult {
    const trace = traceOf('model.check', source);
    const [vocabulary, positions] = [new Vocabulary(this.#compiled), new Positions(this.#compiled)];
    for (const { pattern, expected } of this.#compiled.steps)
      if (pattern) trace.checkAnswerable(pattern, `For the task "${expected.interaction.name}", a pattern`);
    this.#checkNames(this.#compiled.steps, vocabulary, trace);
    const allowForSpans = spanAllowance(trace, vocabulary);
    const reached = new Set<string>();
    const conversations = trace.conversations().flatMap(({ messages }) => {
      const stepper = new Stepper(vocabulary, positions);
      const result = checkConversation(stepper, messages);
      if (result.accepted.length === 0 && !result.deviation) return [];
      stepper.collectReached(reached);
      return [allowForSpans(result)];
    });
    for (const element of reached) this.#reached.add(element);
    const result = new ConformanceResult({
      file: this.file,
      roles: this.roles,
      trace,
      conversations,
      silence: () => checkConversation(new Stepper(vocabulary, positions), []),
      coverage: new Coverage(this.#compiled, reached),
    });
    if (observations.hasSubscribers) {
      const [text, { messages }] = [String(result), trace];
      observe<ModelChecked>({ kind: 'model', model: this, result, text, messages });
    }
    return result;
  }

  /** One complete conversation that conforms, with no data but what its tasks' patterns state. The same seed (default: 1) gives the same one. */
  sample(options: { readonly seed?: number | undefined } = {}): Trace {
    checkOptionNames('model.sample', options, ['seed']);
    const { seed = 1 } = options;
    checkSeed(seed);
    const run = randomRun(this.#compiled, new SeededRandom(seed));
    const trace = Trace.from(
      run.map((expected): MessageOutline => {
        const { from, to, operation, kind, answers } = expected;
        const { status, headers, body } = this.patternOf(expected) ?? {};
        return {
          ...(statedValues({ status, headers, body }) as MessageOutline),
          ...{ from, to, operation },
          kind: kind === 'reply' ? 'response' : kind,
          answers: answers === undefined ? undefined : answers + 1,
        };
      }),
    );
    run.forEach(({ interaction }, place) => standIn(trace.messages[place] as Message, interaction));
    return trace;
  }

  /** What all the checks with this object have reached so far. */
  coverage(): Coverage {
    return new Coverage(this.#compiled, this.#reached);
  }

  /** Where the roles could not follow the model on what each can see. It needs no trace. */
  problems(): ModelProblem[] {
    return realisabilityProblems(this.#compiled);
  }

  /** @internal The roles, as expected messages spell them. */
  get roles(): string[] {
    return [...this.#compiled.roles.values()];
  }

  /** @internal How expected messages spell this role; undefined if the model lacks it. */
  roleNamed(name: string): string | undefined {
    return new Vocabulary(this.#compiled).role(name);
  }

  /** @internal Which of a contract's operations the message belongs to; for a reply, that of its request. */
  operationAmong(
    { interaction, operation, kind }: ExpectedMessage,
    operations: readonly string[],
  ): string | undefined {
    const step = this.#compiled.steps.find(({ expected }) => expected.interaction === interaction);
    const named = (kind === 'request' ? undefined : step?.repliesTo) ?? (step ? [step] : []);
    const keys = operationKeys(named.flatMap(({ names }) => names));
    return [...keys, nameKey(operation)]
      .map((key) => operations.find((name) => nameKey(name) === key))
      .find(Boolean);
  }

  /** @internal What the message must match, besides its operation. */
  patternOf(expected: ExpectedMessage): MessagePattern | undefined {
    return this.#stepOf(expected)?.pattern;
  }

  /** @internal Whether the message has the operation and the data of the expected one. */
  describes(expected: ExpectedMessage, message: Message): boolean {
    const step = this.#stepOf(expected);
    const { operation = '', route = '' } = message;
    const isNamed =
      this.operationAmong(expected, [operation, route]) !== undefined ||
      matchesOperation(expected.operation, message) ||
      (step?.pattern !== undefined && step.names.length === 0);
    return isNamed && (step === undefined || meetsPattern(step, message));
  }

  /** @internal Refuses what the role is to send to nobody, or by an unknown name. Its callers need no roles. */
  checkCallsOf(role: string, trace: Trace): void {
    const steps = this.#compiled.steps.filter(
      ({ expected }) => expected.from === role && expected.kind === 'request',
    );
    this.#checkNames(steps, new Vocabulary(this.#compiled), trace);
  }

  /** @internal What the return of a two-way task is called, should it be a callback or an event. */
  returnNames({ interaction }: ExpectedMessage): readonly string[] {
    const { steps } = this.#compiled;
    return (
      steps.find(({ expected, half }) => expected.interaction === interaction && half === 'return')?.names ??
      []
    );
  }

  /** @internal At the start of a conversation. */
  stepper(): Stepper {
    return new Stepper(new Vocabulary(this.#compiled), new Positions(this.#compiled));
  }

  /** @internal Whole runs that together take every branch. */
  branches(): RunMessage[][] {
    return coveringRuns(this.#compiled);
  }

  /** @internal */
  layout(): Layout[] {
    return readLayout(this.#compiled.document, [...this.#compiled.sources]);
  }

  #checkNames(steps: readonly Step[], vocabulary: Vocabulary, trace: Trace): void {
    const { roles, messages } = trace;
    refuseUnmatchedParticipant(this.#compiled, steps, { vocabulary, roles, messages });
    new TaskNames(this.#compiled, vocabulary, trace).check(steps);
  }

  #stepOf({ interaction, from }: ExpectedMessage): Step | undefined {
    return this.#compiled.steps.find(
      ({ expected }) => expected.interaction === interaction && expected.from === from,
    );
  }
}
