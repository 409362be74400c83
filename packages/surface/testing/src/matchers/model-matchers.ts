import { conformsTo, type Model } from '@rehearsal/conformance';
import type { Assertion } from '@rehearsal/core';
import type { MatcherContext } from './must-be-awaited';

export interface ModelMatchers<Result> {
  /** The trace has messages of the model, and each conversation is a complete run of it. */
  toConformTo(model: Model): Result;
}

export const modelMatchers = {
  toConformTo(this: MatcherContext, subject: unknown, model: Model): Assertion {
    return conformsTo(subject, model, this.isNot);
  },
};
