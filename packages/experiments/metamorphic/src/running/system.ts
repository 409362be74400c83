import { observations, Redactor, Trace, traceOf, type MessageRecorded } from '@rehearsal/core';
import type { Injection } from '@rehearsal/faults';
import { UsageError } from '@rehearsal/support';
import type { Disturbance } from '../catalogue/disturbances';
import { NotApplicable, type Execution } from '../execution';
import { StepTemplates, unnamedIn } from '../messages/step-templates';
import type { AnySystem } from '../relation-definition';
import { Silences, type SilenceOptions } from '../silences/silences';
import { Trials } from '../silences/trials';
import { copyOf, secretsOf } from '../values/plain-output';
import { inject } from './inject';
import { testerOf } from './tester-of';

/** An execution that threw, or never settled. */
export class Breakdown extends Error {
  constructor(
    readonly execution: Execution,
    cause: unknown,
  ) {
    super('An execution failed.', { cause });
  }
}

async function isFulfilled(promise: Promise<unknown> | undefined): Promise<boolean> {
  return (await Promise.allSettled([promise]))[0].status === 'fulfilled';
}

/** Runs executions one after another, and gives each its own messages. */
export class System {
  executions = 0;
  /** Undefined if there is nothing to observe. */
  readonly trials: Trials | undefined;
  /** For each disturbance, its first injection; nothing once one has fired. */
  readonly #unfired = new Map<Disturbance, Injection | undefined>();
  readonly #templates = new StepTemplates();
  readonly #parts: AnySystem;
  #prepared: { readonly value: unknown } | undefined;
  #isQuiet = false;
  #latest: Execution | undefined;
  /** With nothing to observe, these are all that is known of the user's secrets. */
  readonly #secrets: Set<string>;
  /** It knows the values in each trace that recorded a message during an execution. */
  #heard = new Redactor();

  /** @param sibling If it observes the same trace, the two listen as one. */
  constructor(parts: AnySystem, waits: Omit<SilenceOptions, 'settle' | 'tester'>, sibling?: System) {
    const { observe, settle } = parts;
    this.#parts = parts;
    this.#secrets = new Set(parts.secrets);
    const trace = observe === undefined ? undefined : traceOf('observe', observe);
    if (trace?.closed)
      throw new UsageError('observe needs a live trace. For a recorded one, use checkTrace().');
    this.trials =
      trace === sibling?.trace
        ? sibling?.trials
        : trace && new Trials(new Silences(trace, { ...waits, settle, tester: testerOf(observe) }));
  }

  get trace(): Trace | undefined {
    return this.trials?.silences.trace;
  }

  get redactor(): Redactor {
    return this.#closed().redactor;
  }

  /** The faults that struck no message in any execution. */
  get unfired(): Injection[] {
    return [...this.#unfired.values()].filter((injection) => injection !== undefined);
  }

  beginCase(): void {
    this.#prepared = undefined;
  }

  async execute(input: unknown, disturbance?: Disturbance): Promise<Execution> {
    await this.#guard(input, () => this.#prepare(input));
    return await this.#run(input, disturbance);
  }

  /** The state before `run`, and the state after it with the run's messages. */
  async executeAround(input: unknown): Promise<[Execution, Execution]> {
    const output = await this.#guard(input, async () => {
      await this.#prepare(input);
      return await this.#readState(input);
    });
    return [{ input, output, trace: this.#closed() }, await this.#run(input)];
  }

  /** Whether the system's state is still the one that this execution left. */
  isLatest(execution: Execution): boolean {
    return execution === this.#latest;
  }

  /** The execution that came last, with its state as it is now. */
  async reread(execution: Execution): Promise<Execution> {
    if (this.#parts.state === undefined) return execution;
    const { input } = execution;
    return { ...execution, output: await this.#guard(input, () => this.#readState(input)) };
  }

  /** Runs an input again, to see which steps of its paths are ids. Says whether there were any more. */
  async learnIds({ input, trace }: Execution): Promise<boolean> {
    if (unnamedIn(trace.messages).length === 0) return false;
    this.beginCase();
    const again = await this.execute(input);
    return this.#templates.learn(unnamedIn(trace.messages), unnamedIn(again.trace.messages));
  }

  async #prepare(input: unknown): Promise<void> {
    const { reset, prepare } = this.#parts;
    const silences = this.trials?.silences;
    if (silences?.abandonedFor) throw silences.abandonedFor;
    this.#latest = undefined;
    if (reset || this.#prepared === undefined) {
      // What is still under way would otherwise land in the state that is about to be made.
      if (!this.#isQuiet && reset) this.#isQuiet = await isFulfilled(silences?.prepare());
      await reset?.();
      const makeState = async (): Promise<void> => {
        this.#prepared = { value: await prepare?.(copyOf(input)) };
      };
      if (silences && (prepare || !this.#isQuiet)) await silences.prepare(makeState);
      else await makeState();
    } else if (!this.#isQuiet) await silences?.prepare();
    this.#isQuiet = true;
  }

  async #run(input: unknown, disturbance?: Disturbance): Promise<Execution> {
    const { run, state, observe } = this.#parts;
    const silences = this.trials?.silences;
    const injection = disturbance && inject(disturbance, observe);
    let trace: Trace | undefined;
    const messages = (): Trace => {
      trace ??= silences?.messagesOfRun();
      this.#templates.apply(trace?.messages ?? []);
      return trace ?? this.#closed();
    };
    const act = async (): Promise<unknown> => {
      let result: unknown;
      try {
        result = this.#keep(await run?.(copyOf(input), this.#prepared?.value));
      } catch (error) {
        if (!(error instanceof UsageError)) await isFulfilled(silences?.endRun());
        throw error;
      }
      await silences?.endRun();
      injection?.remove();
      messages();
      return state ? await this.#readState(input) : result;
    };
    this.executions++;
    silences?.beginRun();
    try {
      const output = await this.#guard(input, act, messages);
      if (injection?.messages.length === 0)
        throw new NotApplicable(`the fault (${injection.action.kind}) never fired`);
      return (this.#latest = { input, output, trace: messages() });
    } finally {
      if (disturbance && injection) this.#conclude(disturbance, injection);
    }
  }

  #conclude(disturbance: Disturbance, injection: Injection): void {
    injection.remove();
    if (injection.messages.length > 0) this.#unfired.set(disturbance, undefined);
    else if (!this.#unfired.has(disturbance)) this.#unfired.set(disturbance, injection);
  }

  async #readState(input: unknown): Promise<unknown> {
    return this.#keep(await this.#parts.state?.(copyOf(input), this.#prepared?.value));
  }

  #keep(output: unknown): unknown {
    for (const path of secretsOf(output)) this.#secrets.add(path);
    return copyOf(output);
  }

  /** Empty, but with the secrets to hide. */
  #closed(): Trace {
    if (this.trace) return this.trace.select([]);
    const empty = Trace.from([], { redact: [...this.#secrets, ...this.#heard.paths] });
    empty.redactor.known.learnFrom(this.#heard.known);
    return empty;
  }

  async #guard<Value>(
    input: unknown,
    action: () => Promise<Value>,
    messages = () => this.#closed(),
  ): Promise<Value> {
    const hear = (observation: unknown): void => {
      const { kind, message } = observation as MessageRecorded | { kind: 'other'; message: never };
      if (kind === 'message') this.#heard = this.#heard.joining(message.redactor);
    };
    if (!this.trace) observations.subscribe(hear);
    try {
      return await action();
    } catch (error) {
      this.#isQuiet = false;
      if (error instanceof UsageError || error instanceof NotApplicable) throw error;
      throw new Breakdown({ input, output: undefined, trace: messages() }, error);
    } finally {
      observations.unsubscribe(hear);
    }
  }
}
