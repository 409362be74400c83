import type { Broker } from '@rehearsal/brokers';
import {
  citedBy,
  formatViolations,
  problemWith,
  type Era,
  type Message,
  type Problem,
  type Trace,
  type Violation,
} from '@rehearsal/core';
import { indent, messageOf } from '@rehearsal/support';
import { FollowUps } from './follow-ups';
import type { MockOptions } from './mock-options';
import { describeRequest } from './mock-request';
import type { StubSpec } from './mock-response';

const MOST_PROBLEMS = 1000;

export interface ServiceSettings {
  readonly name: string;
  readonly trace: Trace;
  readonly options: Pick<MockOptions, 'invalidRequests'> & { readonly broker?: Broker | undefined };
}

/** A mock between two resets: its stubs, what they have yet to do, and what went wrong. */
export abstract class MockService<Settings extends ServiceSettings = ServiceSettings> {
  protected readonly followUps: FollowUps;
  readonly #problems: Problem[] = [];
  readonly #verifiedIn = new WeakSet<Era>();

  constructor(protected readonly settings: Settings) {
    this.followUps = new FollowUps(settings.name, settings.options.broker);
  }

  /** Throws if the stub does not fit the contract. */
  abstract addStub(name: string, spec: StubSpec): void;

  /** Each as it was written, to the end of a sentence. */
  abstract unusedStubs(): string[];

  problems(): Problem[] {
    // A later message may have shown that a value in one of them is a secret.
    const { redactor } = this.settings.trace;
    return this.#problems.map((problem) => problemWith(citedBy(problem), redactor.text(String(problem))));
  }

  noteProblem(complaint: string, message: Message): void {
    const { name, trace } = this.settings;
    const problem = problemWith(message, trace.redactor.text(`The ${name} mock ${complaint}`));
    if (this.#problems.length < MOST_PROBLEMS) this.#problems.push(problem);
    trace.eras.noteProblem(problem, message);
  }

  /** Says that its stubs are those of the test that is being verified. */
  noteVerified(): Era {
    const era = this.settings.trace.eras.noteVerified();
    this.#verifiedIn.add(era);
    return era;
  }

  /** Gives up what it was going to do. */
  pause(): void {
    this.followUps.abandon();
  }

  protected wasVerifiedIn(era: Era | undefined): boolean {
    return era !== undefined && this.#verifiedIn.has(era);
  }

  /** Applies `invalidRequests`. Gives the complaint with which the message is to be refused, if it is. */
  protected objection(
    message: Message,
    violations: readonly Violation[],
    subject = message.kind === 'event' ? 'an event' : 'a request',
  ): string | undefined {
    const { invalidRequests = 'report' } = this.settings.options;
    if (violations.length === 0 || invalidRequests === 'allow') return undefined;
    const complaint = `got ${subject} that breaks the contract, ${describeRequest(message)}:\n${formatViolations(violations, message.redactor)}`;
    if (invalidRequests === 'refuse') return complaint;
    this.noteProblem(complaint, message);
    return undefined;
  }
}

export function noStubFor(message: Message, reasons: string): string {
  return `has no stub for ${message.toString()}\n${indent(reasons.trim())}`;
}

export function failedOn(message: Message, error: unknown): string {
  return `failed on ${describeRequest(message)}: ${messageOf(message.redactor.error(error))}`;
}
