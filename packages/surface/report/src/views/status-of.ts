import type { Status } from '../report-data';

/** A verdict is a failure only if it made the test fail. */
export function statusOf(isSound: boolean, isBlamed: boolean): Status {
  return isBlamed ? 'failed' : isSound ? 'passed' : 'info';
}
