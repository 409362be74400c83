import { errorName, ERRORS } from '../wire/error-codes';

/** The broker has answered with an error code. */
export class Refusal extends Error {
  /** @param subject Such as `the topic "orders"`. */
  constructor(
    readonly errorCode: number,
    subject: string,
    detail?: string | null,
  ) {
    super(`it answered ${errorName(errorCode)} for ${subject}${detail ? ` (${detail})` : ''}`);
  }
}

/** A connection could not be had, or ended before the answer. The broker may have acted on the request. */
export class Disconnection extends Error {}

const PASSING = new Set<number>([
  ERRORS.LEADER_NOT_AVAILABLE,
  ERRORS.NOT_LEADER_OR_FOLLOWER,
  ERRORS.REQUEST_TIMED_OUT,
  ERRORS.COORDINATOR_LOAD_IN_PROGRESS,
  ERRORS.COORDINATOR_NOT_AVAILABLE,
  ERRORS.NOT_COORDINATOR,
  ERRORS.NOT_ENOUGH_REPLICAS,
  ERRORS.NOT_CONTROLLER,
  ERRORS.UNSTABLE_OFFSET_COMMIT,
]);

export function check(errorCode: number | undefined, subject: string, detail?: string | null): void {
  if (errorCode) throw new Refusal(errorCode, subject, detail);
}

export function isRefusal(error: unknown, ...codes: number[]): error is Refusal {
  return error instanceof Refusal && codes.includes(error.errorCode);
}

/** Whether it may be over in a moment, as when a leader moves. */
export function isPassing(error: unknown): boolean {
  return error instanceof Disconnection || (error instanceof Refusal && PASSING.has(error.errorCode));
}

const GONE: number[] = [
  ERRORS.UNKNOWN_TOPIC_OR_PARTITION,
  ERRORS.UNKNOWN_TOPIC_ID,
  ERRORS.GROUP_ID_NOT_FOUND,
];

/** No error, if it is only that the thing is not there. */
export const unlessGone = (errorCode: number | undefined): number | undefined =>
  GONE.includes(errorCode ?? 0) ? 0 : errorCode;
