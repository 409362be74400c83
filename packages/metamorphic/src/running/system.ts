import { Run } from '@rehearsal/choreography';
import { formatValue, Trace, traceOf, UsageError, type Redactor } from '@rehearsal/core';
import { Injection } from '@rehearsal/faults';
import type { ChooseMessages, Disturbance } from '../catalogue/disturbances';
import { NotApplicable, type Execution } from '../execution';
import type { AnySystem } from '../relation-definition';
import { copyOf, secretsOf } from '../values/plain-output';

/** An execution that threw, or never settled. */
export class Breakdown extends Error {
  constructor(
    readonly execution: Execution,
    cause: unknown,
  ) {
    super('An execution failed.', { cause });
  }
}

export function chooserOf(
  observed: unknown,
  refusal = 'To disturb messages, observe a run, an interceptor or a broker, not only a trace.',
): ChooseMessages {
  const target = observed instanceof Run ? observed.edge('*', '*') : (observed as { on?: ChooseMessages });
  if (typeof target?.on === 'function') return target.on.bind(target);
  throw new UsageError(refusal);
}

/** Without its handle, a fault could be neither removed nor seen to fire. */
function inject(disturbance: Disturbance, observed: unknown): Injection {
  const injection: unknown = disturbance(chooserOf(observed));
  if (injection instanceof Injection) return injection;
  throw new UsageError(
    `disturb must return its fault, as in (on) => on(pattern).drop(), but it gave ${formatValue(injection, 80)}.`,
  );
}

/** Runs executions one after another, and gives each its own messages. */
export class System {
  executions = 0;
  readonly #parts: AnySystem;
  readonly #trace: Trace | undefined;
  #prepared: { readonly value: unknown } | undefined;
  #isQuiet = false;
  /** With nothing to observe, these are all that is known of the user's secrets. */
  readonly #secrets: Set<string>;

  constructor(parts: AnySystem) {
    this.#parts = parts;
    this.#secrets = new Set(parts.secrets);
    this.#trace = parts.observe === undefined ? undefined : traceOf('observe', parts.observe);
    if (this.#trace?.closed)
      throw new UsageError('observe needs a live trace. For a recorded one, use checkTrace().');
  }

  get redactor(): Redactor {
    return this.#closed().redactor;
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

  async #prepare(input: unknown): Promise<void> {
    const { reset, prepare } = this.#parts;
    if (reset || this.#prepared === undefined) {
      // What is still under way would otherwise land in the state that is about to be made.
      if (!this.#isQuiet && reset) await this.#settle().catch(() => undefined);
      await reset?.();
      this.#prepared = { value: await prepare?.(copyOf(input)) };
      this.#isQuiet &&= prepare === undefined;
    }
    if (!this.#isQuiet) await this.#settle();
  }

  async #run(input: unknown, disturbance?: Disturbance): Promise<Execution> {
    const { run, state, observe } = this.#parts;
    const live = this.#trace;
    const [era, start] = [live?.era, live?.length];
    const slice = (): Trace =>
      live?.select(live.messages.slice(live.era === era ? start : 0)).snapshot() ?? this.#closed();
    const injection = disturbance && inject(disturbance, observe);
    let trace: Trace | undefined;
    this.executions++;
    this.#isQuiet = false;
    const act = async (): Promise<unknown> => {
      const result = this.#keep(await run?.(copyOf(input), this.#prepared?.value));
      await this.#settle();
      injection?.remove();
      trace = slice();
      return state ? await this.#readState(input) : result;
    };
    try {
      const output = await this.#guard(input, act, () => trace ?? slice());
      if (injection?.messages.length === 0)
        throw new NotApplicable(`the fault (${injection.action.kind}) never fired`);
      return { input, output, trace: trace ?? slice() };
    } finally {
      injection?.remove();
    }
  }

  async #readState(input: unknown): Promise<unknown> {
    return this.#keep(await this.#parts.state?.(copyOf(input), this.#prepared?.value));
  }

  #keep(output: unknown): unknown {
    for (const path of secretsOf(output)) this.#secrets.add(path);
    return copyOf(output);
  }

  async #settle(): Promise<void> {
    await this.#trace?.settled(this.#parts.settle);
    this.#isQuiet = true;
  }

  /** Empty, but with the secrets to hide. */
  #closed(): Trace {
    return this.#trace?.select([]) ?? Trace.from([], { redact: [...this.#secrets] });
  }

  async #guard<Value>(
    input: unknown,
    action: () => Promise<Value>,
    messages = () => this.#closed(),
  ): Promise<Value> {
    try {
      return await action();
    } catch (error) {
      this.#isQuiet = false;
      if (error instanceof UsageError || error instanceof NotApplicable) throw error;
      throw new Breakdown({ input, output: undefined, trace: messages() }, error);
    }
  }
}
