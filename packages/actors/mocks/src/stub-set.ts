import type { Message, MessagePattern, Redactor } from '@rehearsal/core';
import type { Sequel } from './follow-ups';
import type { StubSpec } from './mock-response';
import { Stub } from './stub';
import { StubTable, type StubEntry } from './stub-table';
import type { Unfolded } from './unfold-reply';

interface HasMessage {
  readonly message: Message;
}

export interface CompiledStub<Call, Action> {
  readonly pattern: MessagePattern;
  readonly respond: Unfolded<Call, Action>;
}

/** How one kind of mock reads its stubs. A target is what a stub serves: an operation, or a subscription. */
export interface StubCompiler<Target, Call, Action> {
  /** Throws if the name stands for none. */
  targetsOf(stub: Stub): readonly Target[];
  /** Throws if the stub does not fit the target. */
  compile(stub: Stub, target: Target): CompiledStub<Call, Action>;
}

/** A mock's stubs, checked against its contract. */
export class StubSet<Target, Call extends HasMessage, Action extends Sequel> {
  readonly #tables = new Map<Target, StubTable<StubEntry & CompiledStub<Call, Action>>>();
  readonly #stubs = new Map<Stub, MessagePattern>();

  constructor(private readonly compiler: StubCompiler<Target, Call, Action>) {}

  /** Those that have stubs, in the order of their first. */
  get targets(): Iterable<Target> {
    return this.#tables.keys();
  }

  /** The stub serves each target that it fits. If it fits none, the first one's error is thrown. */
  add(name: string, spec: StubSpec): void {
    const stub = new Stub(name, spec);
    const errors: unknown[] = [];
    for (const target of this.compiler.targetsOf(stub)) {
      try {
        const entry = { stub, ...this.compiler.compile(stub, target) };
        const table = this.#tables.get(target) ?? new StubTable();
        table.add(entry);
        this.#tables.set(target, table);
        if (!this.#stubs.has(stub)) this.#stubs.set(stub, entry.pattern);
      } catch (error) {
        errors.push(error);
      }
    }
    if (!this.#stubs.has(stub)) throw errors[0];
  }

  has(target: Target): boolean {
    return this.#tables.has(target);
  }

  /** Whether a stub would take the message. A user's predicate may make it throw. */
  takes(target: Target, message: Message): boolean {
    return this.#tables.get(target)?.find(message) !== undefined;
  }

  /** What the stub that takes the call does, if one takes it. */
  answer(target: Target, call: Call): Action | Promise<Action> | undefined {
    const entry = this.#tables.get(target)?.find(call.message);
    if (entry) entry.stub.uses++;
    return entry?.respond(call);
  }

  /** What `answer` would reply, for a HEAD. It takes no turn from `times` or a sequence, and nothing follows it. */
  preview(target: Target, call: Call): Action | Promise<Action> | undefined {
    const entry = this.#tables.get(target)?.find(call.message);
    if (entry === undefined) return undefined;
    const bare = (action: Action): Action => ({ ...action, followUps: [] });
    entry.stub.wasPreviewed = true;
    // A sequence reads its turn at once.
    entry.stub.uses++;
    try {
      const action = entry.respond(call);
      return action instanceof Promise ? action.then(bare) : bare(action);
    } finally {
      entry.stub.uses--;
    }
  }

  /** Why no stub of the target, whose name is given, took the message. */
  explain(target: Target, name: string, message: Message): string {
    const nearest = this.#tables.get(target)?.explainNearest(message, message.redactor);
    if (nearest) return nearest;
    const others = [...new Set([...this.#stubs.keys()].map((stub) => stub.operation))];
    const there = others.length === 0 ? 'It has no stubs' : `It has stubs only for ${others.join(', ')}`;
    return `${there}. Add one: returnFor(${JSON.stringify(name)}, new MockResponse().replyWith(...))`;
  }

  /** Each to the end of a sentence, and with what `remarkOn` has to add. */
  unused(redactor: Redactor, remarkOn?: (stub: Stub) => string | undefined): string[] {
    return [...this.#stubs]
      .filter(([stub]) => stub.isMissed)
      .map(([stub, pattern]) => {
        const reason = stub.wasPreviewed ? ', since a HEAD does not count' : '';
        return `${stub.describe(pattern, redactor)}${reason}. ${remarkOn?.(stub) ?? ''}`.trimEnd();
      });
  }
}
