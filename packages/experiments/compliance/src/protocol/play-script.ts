import type { Run } from '@rehearsal/choreography';
import { describeExpected, type ExpectedMessage } from '@rehearsal/conformance';
import {
  citedBy,
  problemWith,
  receiversOf,
  untilTrace,
  withDeliveries,
  type Message,
  type Problem,
} from '@rehearsal/core';
import { indent, messageOf } from '@rehearsal/support';
import { LocalView } from './local-view';
import type { Partners } from './partners';
import { wireProblem } from './wire-problem';
import type { Line, Wording } from './wording';

const MOST_MESSAGES = 1000;

function listOf(messages: readonly ExpectedMessage[]): string {
  return [...new Set(messages.map(describeExpected))].join('; ') || 'nothing';
}

/** We ask in a partner's name, and read the answer from the trace with no subscription. */
function asReceived(message: Message): Message {
  const { kind, answers, deliveries, time } = message;
  if (kind !== 'event' || answers === undefined || deliveries.length > 0) return message;
  return withDeliveries(message, [{ to: answers.from, outcome: 'delivered', time }]);
}

export interface PlaySetting {
  /** The service's, as the model spells it. */
  readonly role: string;
  readonly wording: Wording;
  readonly partners: Partners;
  readonly callbacks: readonly Line[];
  readonly timeout: number;
  readonly quietFor: number;
}

/** One conversation, in which the partners keep to a script for as long as the service's own choices let them. */
export class ScriptPlay {
  /** The part of the script that took place. */
  readonly played = new Set<ExpectedMessage>();
  #view: LocalView;
  readonly #started = new Set<ExpectedMessage>();
  #read = 0;
  /** How often a message has come or changed. */
  #moves = 0;
  readonly #drawn = new WeakMap<Message, boolean>();

  constructor(
    private readonly run: Run,
    private readonly script: readonly Line[],
    private readonly setting: PlaySetting,
  ) {
    this.#view = new LocalView(run.model, setting.role, setting.callbacks);
  }

  /** Resolves to what the service did wrong, if anything. */
  async play(isStillWanted: (expected: ExpectedMessage) => boolean): Promise<Problem | undefined> {
    const unsubscribe = this.run.trace.feed.subscribe((message) => {
      if (message === undefined || this.#counts(message)) this.#moves++;
    });
    return this.#converse(isStillWanted).finally(unsubscribe);
  }

  async #converse(isStillWanted: (expected: ExpectedMessage) => boolean): Promise<Problem | undefined> {
    const { trace } = this.run;
    while (this.#messages.length < MOST_MESSAGES) {
      const deviation = this.#readOn();
      if (deviation !== undefined) return deviation;
      const due =
        this.#dueInScript() ?? (this.#owed.every((one) => this.#isOurs(one)) ? this.#owedByUs() : undefined);
      const isOver = this.#view.mayEnd && !trace.inFlight.some((message) => this.#counts(message));
      const awaitsMore = !isOver || this.script.some((one) => !this.played.has(one) && isStillWanted(one));
      if (due && this.#read === this.#messages.length) await this.#send(due);
      else if (!(await this.#changes(awaitsMore ? this.setting.timeout : this.setting.quietFor))) {
        // The service has let its turn pass.
        const late = this.#dueInScript(true) ?? this.#owedByUs();
        if (late && this.#read === this.#messages.length) await this.#send(late);
        else if (this.#view.mayEnd) return this.#unanswered();
        else
          return `After ${this.setting.timeout} ms it still owes: ${listOf(this.#owed.filter(({ from }) => from === this.setting.role))}.`;
      }
    }
    return `The conversation had not ended after ${MOST_MESSAGES} messages.`;
  }

  get #messages(): Message[] {
    return this.run.trace.messages.filter((message) => this.#counts(message));
  }

  /** Frames and probes that the model does not draw may never stop coming, and must not keep the conversation from ending. */
  #counts(message: Message): boolean {
    if (message.stream === undefined && !message.isProbe) return true;
    const isDrawn =
      this.#drawn.get(message) ??
      this.run.model.stepper().advance(message.answers ?? message, true) !== 'ignored';
    this.#drawn.set(message, isDrawn);
    return isDrawn;
  }

  get #owed(): Line[] {
    return this.#view.owed.map((one) => this.setting.wording.lineOf(one, this.script));
  }

  /** The model needs no reply to a one-way task, but its caller is waiting for one. */
  #unanswered(): Problem | undefined {
    const { role, wording, timeout } = this.setting;
    const open = this.run.trace.inFlight.find(
      ({ kind, to }) => kind === 'request' && to === wording.roleOf(role),
    );
    return open && problemWith(open, `After ${timeout} ms it has not answered ${String(open)}`);
  }

  #isOurs({ from, kind }: ExpectedMessage): boolean {
    return from !== this.setting.role && kind === 'request';
  }

  #owedByUs(): ExpectedMessage | undefined {
    return this.#view.mayEnd ? undefined : this.#owed.find((one) => this.#isOurs(one));
  }

  #dueInScript(mayOvertake = false): ExpectedMessage | undefined {
    const rest = this.script.filter((one) => !this.played.has(one) && !this.#started.has(one));
    const next = mayOvertake ? rest.find((one) => this.#isOurs(one)) : rest[0];
    const isAllowed = this.#view.enabled.some(
      ({ interaction, from }) => interaction === next?.interaction && from === next.from,
    );
    return next && this.#isOurs(next) && isAllowed ? next : undefined;
  }

  async #send(expected: ExpectedMessage): Promise<void> {
    const { trace } = this.run;
    const before = this.#messages.length;
    this.#started.add(expected);
    await this.setting.partners.send(expected);
    await untilTrace(trace, this.setting.timeout, () => this.#messages.length > before);
  }

  #changes(within: number): Promise<boolean> {
    const { trace } = this.run;
    const seen = this.#moves;
    return untilTrace(trace, within, () => this.#moves !== seen);
  }

  #readOn(): Problem | undefined {
    const { inFlight } = this.run.trace;
    for (const recorded of this.#messages.slice(this.#read)) {
      // An event's receivers are known only once it is delivered.
      if (recorded.kind === 'event' && inFlight.includes(recorded)) break;
      const message = asReceived(recorded);
      this.#read++;
      const allowed = this.#view.enabled;
      const { role, wording } = this.setting;
      const lines = allowed.map((one) => wording.lineOf(one, this.script));
      if (!this.#view.advance(message) && !this.#takeAsReturn(message))
        return problemWith(
          message,
          `The model does not allow ${String(message)}\n${indent(`Allowed there: ${listOf(lines)}`)}`,
        );
      const problem = wireProblem(message, this.run, wording.roleOf(role), lines);
      if (problem !== undefined) return problemWith(message, problem);
      const line = this.script.find((one) => !this.played.has(one) && this.#is(one, message));
      if (line) this.played.add(line);
    }
    return undefined;
  }

  /** An event may be the return of a two-way task, for which we took the call's acknowledgement. */
  #takeAsReturn(event: Message): boolean {
    if (event.kind !== 'event') return false;
    const { model } = this.run;
    const seen = this.#messages.slice(0, this.#read).map(asReceived);
    const events = seen.filter(({ kind }) => kind === 'event');
    const view = new LocalView(model, this.setting.role, [...this.setting.callbacks, ...events]);
    if (!seen.every((message) => view.advance(message))) return false;
    this.#view = view;
    return true;
  }

  #is(expected: ExpectedMessage, message: Message): boolean {
    const kind = message.kind === 'event' ? 'request' : message.failed ? 'fault' : message.kind;
    return (
      (expected.kind === kind || (expected.kind === 'reply' && message.answers !== undefined)) &&
      (message.from === undefined || message.from === this.setting.wording.roleOf(expected.from)) &&
      (message.to === undefined || receiversOf(message).includes(this.setting.wording.roleOf(expected.to))) &&
      (this.run.model.describes(expected, message) || this.#isNamedFrame(expected, message))
    );
  }

  #isNamedFrame(expected: ExpectedMessage, { stream, headers: { event } }: Message): boolean {
    return !!stream && typeof event === 'string' && !!this.run.model.operationAmong(expected, [event]);
  }
}

/** A service that dies interrupts the waits; that is a finding like any other. */
export function asProblem(run: Run, error: unknown): Problem {
  if (error !== run.trace.feed.interruption) throw error;
  return problemWith(citedBy(error), messageOf(error));
}
