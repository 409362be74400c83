import { LimitError } from '@rehearsal/support';

export function checkSize(size: number, maxBodyBytes: number, overhead = 0): void {
  if (size <= maxBodyBytes + overhead) return;
  throw new LimitError(
    `An event of ${size} bytes is past the limit of ${maxBodyBytes}. Raise limits.maxBodyBytes.`,
  );
}

/** What a frame may hold besides a payload, for a check that comes before the frame is read. */
export const FRAME_OVERHEAD = 2 ** 17;
