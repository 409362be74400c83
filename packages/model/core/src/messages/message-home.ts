import type { Redactor } from '../secrets/redactor';
import type { Period } from '../trace/period';
import type { Content } from './message-parts';

/** What a message asks of the recording that it is in. `MessageHome` is its usual name. */
export interface HomeOf<Recorded> {
  readonly redactor: Redactor;
  readonly conversations: { nameOf(message: Recorded): string; idsOf(message: Recorded): readonly string[] };
  /** The era that it is of. A draft has none. */
  readonly period: Period | undefined;
  /** The message that was decoded last, which is the likeliest to be read again. */
  latest: Recorded | undefined;
  latestContent: Content | undefined;
  /** The message in a run's trace that this one, of the run's mock, is a second record of. */
  originalOf(message: Recorded): Recorded | undefined;
  numberOf(message: Recorded): string;
  noteAmended(message: Recorded): void;
}
