import {
  failureCodeOf,
  isForFrames,
  isForReplies,
  isLooseName,
  matchesOperation,
  type Message,
} from '@rehearsal/core';
import { getField } from '@rehearsal/support';
import type { CompiledModel } from '../compile/compile-model';
import { operationKeys } from '../compile/link-replies';
import { nameKey } from '../names';
import type { Step } from '../net/net';
import { meetsPattern } from './step-match';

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

/** A reply that has no request in the conversation is `stray`. An `answer` is an event that answers another. */
type Manner = 'request' | 'answer' | 'stray' | 'response' | 'fault';

function mannerOf(message: Message, answersKnownRequest: boolean): Manner {
  if (message.kind === 'event' && message.answers) return 'answer';
  if (message.kind === 'request' || message.kind === 'event') return 'request';
  if (!answersKnownRequest) return 'stray';
  return message.failed ? 'fault' : 'response';
}

/** Matches the names in a trace to those in a model. It remembers, so it serves one check. */
export class Vocabulary {
  readonly #roles = new Map<string, string | undefined>();
  readonly #readings = new Map<string, Reading>();
  readonly #named = new Map<string, readonly Step[]>();
  readonly #keys: ReadonlyMap<Step, readonly string[]>;
  readonly #patterned: readonly Step[];

  constructor(private readonly model: CompiledModel) {
    this.#keys = new Map(model.steps.map((step) => [step, operationKeys(step.names)]));
    this.#patterned = model.steps.filter(({ pattern }) => pattern);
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

  /** The steps that have one of the names of the message's operation, or a template that it fits; a frame's own. */
  named(message: Message): readonly Step[] {
    const steps = this.#namedByOperation(message);
    if (message.stream === undefined) return steps;
    // A frame has the operation of its stream, and must not be taken for the call that opened that.
    const { event } = message.headers;
    return this.model.steps.filter((step) => {
      const { pattern, names } = step;
      if (typeof event === 'string' && this.#isCalled(step, nameKey(event))) return true;
      const isMapped = pattern !== undefined && (isForFrames(pattern) || pattern.kind === 'event');
      return isMapped && (names.length === 0 || steps.includes(step));
    });
  }

  #namedByOperation(message: Message): readonly Step[] {
    const { operation = '', route, otherNames } = message;
    // With a contract, a task may also be named by a path with the ids filled in.
    const called = route === undefined ? operation : `${operation} ${route} ${message.opener.url}`;
    const key = otherNames.length === 0 ? called : [called, ...otherNames].join('\n');
    let steps = this.#named.get(key);
    if (steps === undefined) {
      const own = [operation, route ?? message.template ?? '', ...otherNames].map(nameKey);
      steps = this.model.steps.filter(
        (step) =>
          own.some((name) => this.#isCalled(step, name)) ||
          step.names.some((name) => isLooseName(name) && matchesOperation(name, message)),
      );
      this.#named.set(key, steps);
    }
    return steps;
  }

  /** Undefined for a message from or to a role that the model lacks, and for a frame or a probe that it does not draw. */
  read(message: Message, receiver: string | undefined, answersKnownRequest: boolean): Reading | undefined {
    const { from: sender, kind } = message;
    const [from, to] = [sender, receiver].map((name) => (name === undefined ? name : this.role(name)));
    if ((from === undefined && sender !== undefined) || (to === undefined && receiver !== undefined))
      return undefined;
    const manner = mannerOf(message, answersKnownRequest);
    const faultName = kind === 'fault' ? getField(message.body?.value, 'name') : failureCodeOf(message);
    const alias = typeof faultName === 'string' ? nameKey(faultName) : undefined;
    const named = this.named(message);
    const isFrame = message.stream !== undefined;
    if ((isFrame || message.isProbe) && named.length === 0) return undefined;
    const unmet = this.#patterned.filter((step) => !this.#meets(step, message));
    const key = JSON.stringify([
      from,
      to,
      manner,
      alias,
      isFrame,
      ...[named, unmet].map((steps) => steps.map(({ id }) => id)),
    ]);
    let reading = this.#readings.get(key);
    if (reading === undefined) {
      const between = this.model.steps.filter(
        ({ expected }) => expected.from === (from ?? expected.from) && expected.to === (to ?? expected.to),
      );
      const fits = (step: Step): boolean =>
        !unmet.includes(step) &&
        (named.includes(step) ||
          (!isFrame && step.names.length === 0 && (step.half !== 'return' || step.pattern !== undefined)));
      const found = this.#match(
        between.filter((step) => !unmet.includes(step)),
        manner,
        fits,
        alias,
      );
      const isKnown = found.steps.length > 0 || between.some((step) => named.includes(step));
      const isOutside = !isKnown && !answersKnownRequest && (!from || !to || from === to);
      const foreign = isFrame ? found.steps.length === 0 : isOutside;
      reading = { id: this.#readings.size, ...found, foreign, plainReply: manner === 'response' };
      this.#readings.set(key, reading);
    }
    return reading;
  }

  /** The step that a reply answers is judged by the request. A callback's pattern says nothing of a plain reply. */
  #meets(step: Step, message: Message): boolean {
    const { answers } = message;
    if (answers === undefined || isForReplies(step.pattern ?? {})) return meetsPattern(step, message);
    return step.half === 'return' || [answers, message].some((one) => meetsPattern(step, one));
  }

  #isCalled(step: Step, key: string): boolean {
    return this.#keys.get(step)?.includes(key) ?? false;
  }

  #match(
    between: readonly Step[],
    manner: Manner,
    fits: (step: Step) => boolean,
    alias: string | undefined,
  ): Pick<Reading, 'steps' | 'drawn' | 'returns'> {
    if (manner === 'answer') {
      // It has its request's name, and may be drawn as the return of that task or as a task of its own.
      const calls = this.model.steps.filter((step) => step.half === 'call' && fits(step));
      const isReturn = ({ half, expected }: Step): boolean =>
        half === 'return' && calls.some((call) => call.expected.interaction === expected.interaction);
      return { steps: between.filter((step) => fits(step) || isReturn(step)), drawn: [], returns: [] };
    }
    if (manner === 'request' || manner === 'stray') {
      const steps = between.filter((step) => fits(step) && (manner === 'request' || step.half !== 'call'));
      return { steps, drawn: [], returns: [] };
    }
    const isDrawn = (step: Step): boolean =>
      ([manner, 'reply'].includes(step.expected.kind) && step.repliesTo?.some(fits) === true) ||
      (alias !== undefined && this.#isCalled(step, alias));
    const oneWay = between.filter(({ half }) => half === undefined);
    const drawn = oneWay.filter(isDrawn);
    return {
      steps: oneWay.filter((step) => drawn.includes(step) || (step.repliesTo === undefined && fits(step))),
      drawn,
      returns: between.filter(({ half }) => half === 'return'),
    };
  }
}
