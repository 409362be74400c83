import { LimitError } from '@rehearsal/support';

/** Above Kafka's own defaults: 100 MiB for a request, and 55 MiB for the records of a fetch. */
const LEAST = 2 ** 27;

/** The bytes of one frame, or of one batch when it is decompressed. Either may hold many records. */
export function sizeLimit(maxBodyBytes: number): number {
  return Math.min(Math.max(LEAST, 4 * maxBodyBytes), 2 ** 31);
}

/** @param what Starts the sentence. */
export function pastLimit(what: string, limit: number): LimitError {
  return new LimitError(
    `${what} is past the limit of ${limit} bytes, which is the greater of 128 MiB and four times limits.maxBodyBytes.`,
  );
}
