import { channel } from 'node:diagnostics_channel';
import type { Message } from './messages/message';

/** What happens in a test is published here for the report. Nobody listens unless the reporter is configured. */
export const observations = channel('choreo-rehearsal');

export interface MessageRecorded {
  readonly kind: 'message';
  readonly message: Message;
}

/** A matcher on messages failed. */
export interface MatcherFailed {
  readonly kind: 'matcher';
  readonly matcher: string;
  /** What it failed with. The test may catch that. */
  readonly text: string;
  readonly messages: readonly Message[];
  readonly blamed: readonly Message[];
}

/** An error was made that speaks of messages. The test may catch it, and fail with no more than its text. */
export interface ErrorCited {
  readonly kind: 'error';
  readonly error: Error;
}

/** The messages from here on are one run of many, or come after the last. */
export interface RunAnnounced {
  readonly kind: 'run';
  readonly title: string;
}

/** The package that publishes a kind of observation declares its type. */
export function observe<Observation extends { readonly kind: string }>(observation: Observation): void {
  observations.publish(observation);
}

/** Gives the messages that follow a heading in the report. */
export function announceRun(title: string): void {
  observe<RunAnnounced>({ kind: 'run', title });
}
