import type { Assertion } from '@rehearsal/core';
import { doesScale, type ScalesOptions } from '@rehearsal/scalability';

export interface ScalabilityMatchers<Result> {
  /** The exploration's verdict is `scales`, or one that is allowed. */
  toScale(options?: ScalesOptions): Result;
}

export const scalabilityMatchers = {
  toScale(subject: unknown, options?: ScalesOptions): Assertion {
    return doesScale(subject, options);
  },
};
