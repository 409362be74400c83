import { getField, type Message } from '@rehearsal/core';
import type { CompiledModel } from '../compile/compile-model';
import { operationKeys } from '../compile/link-replies';
import { nameKey } from '../names';
import type { Step } from '../net/net';

/** How the model can understand a message. */
export interface Reading {
  readonly id: number;
  /** The steps that it may be. */
  readonly steps: readonly Step[];
  /** Those of them that are drawn as this very reply, so that it cannot pass as a plain one. */
  readonly drawn: readonly Step[];
  /** For a reply: the returns of the two-way tasks that its request may have begun. */
  readonly returns: readonly Step[];
  /** Whether it may be traffic with someone outside the model. */
  readonly foreign: boolean;
  readonly plainReply: boolean;
}

/** A reply that has no request in the conversation is `stray`. */
type Manner = 'request' | 'stray' | 'response' | 'fault';

function isFault({ kind, status }: Message): boolean {
  return kind === 'fault' || (status ?? 0) >= 400;
}

function isDrawnAs({ repliesTo, expected: { kind } }: Step, operation: string, manner: Manner): boolean {
  return repliesTo === operation && (kind === 'reply' || kind === manner);
}

/** Matches the names in a trace to those in a model. It remembers, so it serves one check. */
export class Vocabulary {
  readonly #roles = new Map<string, string | undefined>();
  readonly #readings = new Map<string, Reading>();
  readonly #keys: ReadonlyMap<Step, readonly string[]>;

  constructor(private readonly model: CompiledModel) {
    this.#keys = new Map(model.steps.map((step) => [step, operationKeys(step)]));
  }

  /** The model's spelling of a role. A participant with several instances is often named in the plural. */
  role(name: string): string | undefined {
    if (!this.#roles.has(name)) {
      const key = nameKey(name);
      const spellings = [key, `${key}s`, `${key}es`, key.replace(/y$/, 'ies')];
      this.#roles.set(name, spellings.map((spelling) => this.model.roles.get(spelling)).find(Boolean));
    }
    return this.#roles.get(name);
  }

  /** Undefined for a message from or to a role that the model lacks. */
  read(message: Message, receiver: string | undefined, answersKnownRequest: boolean): Reading | undefined {
    const { from: sender, kind, operation = '' } = message;
    const [from, to] = [sender, receiver].map((name) => (name === undefined ? name : this.role(name)));
    if ((from === undefined && sender !== undefined) || (to === undefined && receiver !== undefined))
      return undefined;
    const isReply = kind === 'response' || kind === 'fault';
    const manner = !isReply
      ? 'request'
      : !answersKnownRequest
        ? 'stray'
        : isFault(message)
          ? 'fault'
          : 'response';
    const faultName = kind === 'fault' ? getField(message.body?.value, 'name') : undefined;
    const alias = typeof faultName === 'string' ? faultName : undefined;
    const key = JSON.stringify([from, to, manner, operation, alias]);
    let reading = this.#readings.get(key);
    if (reading === undefined) {
      const between = this.model.steps.filter(
        ({ expected }) => expected.from === (from ?? expected.from) && expected.to === (to ?? expected.to),
      );
      const found = this.#match(between, manner, nameKey(operation), alias);
      const foreign = found.steps.length === 0 && !answersKnownRequest && (!from || !to || from === to);
      reading = { id: this.#readings.size, ...found, foreign, plainReply: manner === 'response' };
      this.#readings.set(key, reading);
    }
    return reading;
  }

  #match(
    between: readonly Step[],
    manner: Manner,
    operation: string,
    alias: string | undefined,
  ): Pick<Reading, 'steps' | 'drawn' | 'returns'> {
    const isCalled = (step: Step, key: string): boolean => this.#keys.get(step)?.includes(key) ?? false;
    const fits = (step: Step): boolean =>
      isCalled(step, operation) || (step.names.length === 0 && step.half !== 'return');
    if (manner === 'request' || manner === 'stray') {
      const steps = between.filter((step) => fits(step) && (manner === 'request' || step.half !== 'call'));
      return { steps, drawn: [], returns: [] };
    }
    const oneWay = between.filter(({ half }) => half === undefined);
    const drawn = oneWay.filter(
      (step) => isDrawnAs(step, operation, manner) || (alias !== undefined && isCalled(step, nameKey(alias))),
    );
    return {
      steps: oneWay.filter((step) => drawn.includes(step) || (step.repliesTo === undefined && fits(step))),
      drawn,
      returns: between.filter(({ half }) => half === 'return'),
    };
  }
}
