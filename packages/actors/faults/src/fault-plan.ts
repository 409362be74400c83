import {
  isForFrames,
  isForReplies,
  matchesOperation,
  problemWith,
  type Message,
  type MessagePattern,
  type Problem,
} from '@rehearsal/core';
import { messageOf } from '@rehearsal/support';
import { FAULTS_FOR } from './fault-action';
import { isForFramesOf, mayChooseFrames } from './frame-faults';
import type { Injection } from './injection';
import { Sabotage } from './sabotage';
import { Treatment } from './treatment';
import { WaitingRoom } from './waiting-room';

const HEAD_FIELDS = ['kind', 'from', 'to', 'fromService', 'toService', 'mocked', 'method', 'url', 'headers'];

function canTake({ kind, answers, stream }: Message, injection: Injection): boolean {
  if (stream !== undefined) return isForFramesOf(stream, injection);
  const sort = kind === 'event' ? kind : answers === undefined ? 'request' : 'reply';
  return FAULTS_FOR[sort].includes(injection.action.kind);
}

/** The faults that a test has asked for. The interceptors and brokers of a choreography share one. */
export class FaultPlan {
  readonly #room = new WaitingRoom();
  #injections: Injection[] = [];
  #errors: Problem[] = [];

  /** While it is, actors need not decode anything. */
  get isIdle(): boolean {
    return !this.#injections.some((injection) => injection.isArmed);
  }

  /** How much of a request must have come before the faults for it can be chosen. */
  get requestNeeds(): 'nothing' | 'head' | 'body' {
    let needs: 'nothing' | 'head' = 'nothing';
    for (const { isArmed, pattern, action } of this.#injections) {
      if (!isArmed || isForReplies(pattern) || isForFrames(pattern) || pattern.kind === 'event') continue;
      const readsBody = Object.keys(pattern).some((field) => !HEAD_FIELDS.includes(field));
      if (readsBody || this.isSabotaged || ['alter', 'duplicate', 'fail'].includes(action.kind))
        return 'body';
      needs = 'head';
    }
    return needs;
  }

  get isSabotaged(): boolean {
    return this.#injections.some((injection) => injection instanceof Sabotage);
  }

  add<Added extends Injection>(injection: Added): Added {
    this.#injections.push(injection);
    return injection;
  }

  /**
   * The faults for a message, if any. Ask once for each message, with a draft of it (`Recorder.draft`).
   * A broker asks at the publish and at each delivery, and `considers` each fault at only one of them.
   */
  treat(draft: Message, considers?: (pattern: MessagePattern) => boolean): Treatment | undefined {
    const isBrokers = draft.kind === 'event' && draft.stream === undefined;
    const isDue = (injection: Injection): boolean =>
      injection instanceof Sabotage ? !isBrokers : (considers?.(injection.pattern) ?? true);
    return this.#choose(draft, isDue);
  }

  /** The sabotage for an event. A broker asks for it first, and `treat` is then about what comes of it. */
  sabotage(draft: Message): Treatment | undefined {
    return this.#choose(draft, (injection) => injection instanceof Sabotage);
  }

  #choose(draft: Message, isDue: (injection: Injection) => boolean): Treatment | undefined {
    const chosen = this.#injections.filter((injection) => {
      try {
        return isDue(injection) && canTake(draft, injection) && injection.chooses(draft);
      } catch (error) {
        this.noteError(draft, error);
        return false;
      }
    });
    return chosen.length === 0 ? undefined : new Treatment(chosen, this.#room);
  }

  /** Whether a fault may be chosen for the reply to `request`, which then cannot be streamed on. */
  awaitsReplyTo(request: Message): boolean {
    return this.#injections.some(({ isArmed, pattern }) => {
      const { kind, operation } = pattern;
      const mayBeReply = isForReplies(pattern) || (kind !== undefined && typeof kind !== 'string');
      return isArmed && mayBeReply && (typeof operation !== 'string' || matchesOperation(operation, request));
    });
  }

  /** Whether a fault may be chosen for a frame of the stream that `request` opens. */
  awaitsFramesOf(request: Message): boolean {
    return this.#injections.some((one) => {
      const { operation } = one.pattern;
      if (!one.isArmed || !mayChooseFrames(one.pattern)) return false;
      const isOfStream = typeof operation !== 'string' || matchesOperation(operation, request);
      return isOfStream && isForFramesOf(request, one);
    });
  }

  /** Tell this of every message once its receiver has it, so that a reordered one can follow. */
  notePassed(message: Message): void {
    this.#room.notePassed(message, (error) => this.noteError(message, error));
  }

  /** A fault could not be applied; `problems` will say so. */
  noteError(message: Message, error: unknown): void {
    const what = message.stream ? 'a frame of ' : '';
    const text = `A fault could not be applied to ${what}${message.operation ?? 'a message'}: ${messageOf(error)}`;
    // A stream may give the same cause a thousand times.
    if (message.stream && this.#errors.some((known) => String(known) === text)) return;
    this.#errors.push(problemWith(message, text));
  }

  /** What `verify()` complains of, one paragraph each. */
  problems(): Problem[] {
    const unfired = this.#injections.filter(
      (one) => one.messages.length === 0 && !one.isRemoved && !(one instanceof Sabotage),
    );
    return [...this.#errors, ...unfired.map((fault) => `This fault never fired: ${fault.toString()}`)];
  }

  /** Ends every wait; the waiting messages go no further. */
  abandonWaiting(): void {
    this.#room.clear();
  }

  reset(): void {
    const lasting = this.#injections.filter((one) => one instanceof Sabotage).filter((one) => !one.isRemoved);
    for (const sabotage of lasting) sabotage.rearm();
    this.#injections = lasting;
    this.#errors = [];
    this.abandonWaiting();
  }
}
