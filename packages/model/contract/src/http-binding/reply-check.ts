import type { WireResponse } from '@rehearsal/http';

/** What a reply's body must be for a call to count as a success. It is plain data, for a thread that has no contract. */
export interface ReplyCheck {
  /** The name of the `ContractFormat` that can make the check. */
  readonly format: string;
  readonly mayBeEmpty: boolean;
}

export interface ReplyProblem {
  /** Whether the service itself reports a failure, which says more than any status. */
  readonly isFault: boolean;
  readonly text: string;
}

export interface ReplyChecker {
  /** For load, so a good reply is passed without being decoded. */
  compile(check: ReplyCheck): (response: WireResponse) => ReplyProblem | undefined;
  /** For a load generator that runs none of our code: the source of a function from the body's text to a problem or null. */
  script(check: ReplyCheck): string;
}
