import type { Violation } from '@rehearsal/core';
import { formatValue, joinPath, LimitError } from '@rehearsal/support';

/** A step of a path. The fields inside a well-known type have none, since plain values do not show them. */
export type Step = string | number | undefined;

/** One pass over a message, in either direction: where it is, and what it has found wrong. */
export class Walk {
  readonly steps: Step[] = [];
  depth = 0;

  constructor(
    readonly violations: Violation[],
    private readonly maxDepth: number,
  ) {}

  get path(): string {
    return this.steps.reduce<string>((path, step) => (step === undefined ? path : joinPath(path, step)), '');
  }

  report(message: string, step?: Step): undefined {
    this.violations.push({ path: step === undefined ? this.path : joinPath(this.path, step), message });
  }

  mismatch(expected: string, value: unknown): undefined {
    this.report(`must be ${expected}, but got ${formatValue(value, 60)}`);
  }

  descend(): void {
    if (++this.depth <= this.maxDepth) return;
    throw new LimitError(`The message nests more than ${this.maxDepth} levels deep. Raise limits.maxDepth.`);
  }
}
