import { ConnectionError, TimeoutError, UsageError } from '@rehearsal/support';

/** A contract that cannot be fetched, or a port in use, is bad input; exit code 1 would read as a failed check. */
export async function asBadInput<Result>(preparation: Promise<Result>): Promise<Result> {
  try {
    return await preparation;
  } catch (error) {
    const isUnreachable = error instanceof ConnectionError || error instanceof TimeoutError;
    throw isUnreachable ? new UsageError(error.message, { cause: error }) : error;
  }
}
