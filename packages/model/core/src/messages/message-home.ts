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
  noteAmended(message: Recorded): void;
}
