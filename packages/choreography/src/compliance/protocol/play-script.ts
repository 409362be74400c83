import { describeExpected, type ExpectedMessage } from '@rehearsal/conformance';
import { indent, messageOf, receiversOf, untilTrace, type Message } from '@rehearsal/core';
import type { Run } from '../../run';
import { LocalView } from './local-view';
import type { Partners } from './partners';

const MOST_MESSAGES = 1000;

function listOf(messages: readonly ExpectedMessage[]): string {
  return [...new Set(messages.map(describeExpected))].join('; ') || 'nothing';
}

/** One conversation, in which the partners keep to a script for as long as the service's own choices let them. */
export class ScriptPlay {
  /** The part of the script that took place. */
  readonly played = new Set<ExpectedMessage>();
  readonly #view: LocalView;
  readonly #started = new Set<ExpectedMessage>();
  #read = 0;

  /** @param role The service's, as the model spells it. */
  constructor(
    private readonly run: Run,
    private readonly role: string,
    private readonly script: readonly ExpectedMessage[],
    private readonly partners: Partners,
    private readonly timeout: number,
  ) {
    this.#view = new LocalView(run.model, role);
  }

  /** Resolves to what the service did wrong, if anything. */
  async play(isStillWanted: (expected: ExpectedMessage) => boolean): Promise<string | undefined> {
    const { trace } = this.run;
    const view = this.#view;
    while (trace.length < MOST_MESSAGES) {
      const deviation = this.#readOn();
      if (deviation !== undefined) return deviation;
      const due =
        this.#dueInScript() ?? (view.owed.every((one) => this.#isOurs(one)) ? this.#owedByUs() : undefined);
      const isOver = view.mayEnd && trace.inFlightCount === 0;
      const awaitsMore = !isOver || this.script.some((one) => !this.played.has(one) && isStillWanted(one));
      if (due && this.#read === trace.length) await this.#send(due);
      else if (!(await this.#changes(awaitsMore ? this.timeout : 50))) {
        // The service has let its turn pass.
        const late = this.#dueInScript(true) ?? this.#owedByUs();
        if (late && this.#read === trace.length) await this.#send(late);
        else if (view.mayEnd) return undefined;
        else
          return `After ${this.timeout} ms it still owes: ${listOf(view.owed.filter(({ from }) => from === this.role))}.`;
      }
    }
    return `The conversation had not ended after ${MOST_MESSAGES} messages.`;
  }

  #isOurs({ from, kind }: ExpectedMessage): boolean {
    return from !== this.role && kind === 'request';
  }

  #owedByUs(): ExpectedMessage | undefined {
    return this.#view.mayEnd ? undefined : this.#view.owed.find((one) => this.#isOurs(one));
  }

  #dueInScript(mayOvertake = false): ExpectedMessage | undefined {
    const rest = this.script.filter((one) => !this.played.has(one) && !this.#started.has(one));
    const next = mayOvertake ? rest.find((one) => this.#isOurs(one)) : rest[0];
    const isAllowed = this.#view.enabled.some(
      ({ interaction, kind }) => interaction === next?.interaction && kind === 'request',
    );
    return next && this.#isOurs(next) && isAllowed ? next : undefined;
  }

  async #send(expected: ExpectedMessage): Promise<void> {
    const { trace } = this.run;
    const before = trace.length;
    this.#started.add(expected);
    await this.partners.send(expected);
    await untilTrace(trace, this.timeout, () => trace.length > before);
  }

  #changes(within: number): Promise<boolean> {
    const { trace } = this.run;
    const seen = trace.revision;
    return untilTrace(trace, within, () => trace.revision !== seen);
  }

  #readOn(): string | undefined {
    const { messages, inFlight } = this.run.trace;
    for (const message of messages.slice(this.#read)) {
      // An event's receivers are known only once it is delivered.
      if (message.kind === 'event' && inFlight.includes(message)) break;
      this.#read++;
      const allowed = this.#view.enabled;
      if (!this.#view.advance(message))
        return `The model does not allow ${String(message)}\n${indent(`Allowed there: ${listOf(allowed)}`)}`;
      const line = this.script.find((one) => !this.played.has(one) && this.#is(one, message));
      if (line) this.played.add(line);
    }
    return undefined;
  }

  #is(expected: ExpectedMessage, message: Message): boolean {
    const kind = message.kind === 'event' ? 'request' : (message.status ?? 0) >= 400 ? 'fault' : message.kind;
    return (
      (expected.kind === kind || (expected.kind === 'reply' && kind !== 'request')) &&
      (message.from === undefined || message.from === this.partners.roleOf(expected.from)) &&
      (message.to === undefined || receiversOf(message).includes(this.partners.roleOf(expected.to))) &&
      this.run.model.operationAmong(expected, [message.operation ?? '']) !== undefined
    );
  }
}

/** A service that dies interrupts the waits; that is a finding like any other. */
export function asProblem(run: Run, error: unknown): string {
  if (error !== run.trace.interruption) throw error;
  return messageOf(error);
}
