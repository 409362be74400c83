import type { Contract, Operation } from '@rehearsal/contract';
import type { Message, MessagePattern, Redactor } from '@rehearsal/core';
import { compileReply, type Action, type MockCall, type Responder } from './compile-reply';
import type { StubSpec } from './mock-response';
import { fieldsOf, Stub } from './stub';
import { StubTable, type StubEntry } from './stub-table';

interface Entry extends StubEntry {
  readonly respond: Responder;
}

/** A mock's stubs, checked against its contract. */
export class StubSet {
  readonly #tables = new Map<Operation, StubTable<Entry>>();
  readonly #stubs = new Map<Stub, MessagePattern>();

  constructor(
    private readonly contract: Contract,
    private readonly fillsIn: boolean,
  ) {}

  /** The stub serves each binding and overload that it fits. If it fits none, the first one's error is thrown. */
  add(name: string, spec: StubSpec): void {
    const stub = new Stub(name, spec);
    const errors: unknown[] = [];
    for (const operation of this.contract.variants(name)) {
      try {
        const entry = this.#compile(stub, operation);
        const table = this.#tables.get(operation) ?? new StubTable();
        table.add(entry);
        this.#tables.set(operation, table);
        if (!this.#stubs.has(stub)) this.#stubs.set(stub, entry.pattern);
      } catch (error) {
        errors.push(error);
      }
    }
    if (!this.#stubs.has(stub)) throw errors[0];
  }

  has(operation: Operation): boolean {
    return this.#tables.has(operation);
  }

  /** What the stub that takes the call does, if one takes it. */
  answer(operation: Operation, call: MockCall): ReturnType<Responder> | undefined {
    const entry = this.#tables.get(operation)?.find(call.message);
    if (entry) entry.stub.uses++;
    return entry?.respond(call);
  }

  /** What `answer` would reply, for a HEAD. It takes no turn from `times` or a sequence, and nothing follows it. */
  preview(operation: Operation, call: MockCall): ReturnType<Responder> | undefined {
    const entry = this.#tables.get(operation)?.find(call.message);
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

  /** Why no stub took the call. */
  explain(operation: Operation, message: Message): string {
    const nearest = this.#tables.get(operation)?.explainNearest(message, message.redactor);
    if (nearest) return nearest;
    const others = [...new Set([...this.#stubs.keys()].map((stub) => stub.operation))];
    const there = others.length === 0 ? 'It has no stubs' : `It has stubs only for ${others.join(', ')}`;
    return `${there}. Add one: returnFor(${JSON.stringify(operation.name)}, new MockResponse().replyWith(...))`;
  }

  unused(redactor: Redactor): string[] {
    return [...this.#stubs]
      .filter(([stub]) => stub.isMissed)
      .map(([stub, pattern]) => {
        const remark = stub.wasPreviewed ? ', since a HEAD does not count' : '';
        return stub.describe(pattern, redactor) + remark;
      });
  }

  #compile(stub: Stub, operation: Operation): Entry {
    const fields = fieldsOf(stub.spec);
    const pattern = { ...stub.spec.pattern, ...(fields && operation.codecs.request.patternFrom(fields)) };
    const respond = compileReply({ operation, fillsIn: this.fillsIn }, stub.spec, () => stub.uses - 1);
    return { stub, pattern, respond };
  }
}
