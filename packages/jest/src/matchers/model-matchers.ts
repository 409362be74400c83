import { conformsTo, type Model } from '@rehearsal/conformance';
import type { Assertion } from '@rehearsal/core';

export interface ModelMatchers<Result> {
  /** The trace has messages of the model, and each conversation is a complete run of it. */
  toConformTo(model: Model): Result;
}

export const modelMatchers = {
  toConformTo(subject: unknown, model: Model): Assertion {
    return conformsTo(subject, model);
  },
};
