import { RehearsalError } from '@rehearsal/core';

/** A program could not be started, never got ready, failed, or ended unasked. */
export class ProcessError extends RehearsalError {
  override name = 'ProcessError';
}
