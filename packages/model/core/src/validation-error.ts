import { RehearsalError, reword } from '@rehearsal/support';
import { Redactor } from './secrets/redactor';
import type { Violation } from './violation';

/** One indented line for each violation. */
export function formatViolations(violations: readonly Violation[], redactor = new Redactor()): string {
  return redactor
    .violations(violations)
    .map(({ path, message }) => `  ${path === '' ? '' : `${path}: `}${message}`)
    .join('\n');
}

function describe(subject: string, violations: readonly Violation[], redactor?: Redactor): string {
  return `${subject} does not fit the contract:\n${formatViolations(violations, redactor)}`;
}

/** A value that the test supplied breaks the contract. */
export class ValidationError extends RehearsalError {
  override name = 'ValidationError';
  readonly violations: readonly Violation[];
  readonly #subject: string;

  /** @param subject What was checked, such as `The getPrice request`. */
  constructor(subject: string, violations: readonly Violation[]) {
    super(describe(subject, violations));
    this.violations = new Redactor().violations(violations);
    this.#subject = subject;
  }

  /** @internal A contract knows no trace, so whoever has one hides the user's paths afterwards. */
  hideViolations(redactor: Redactor): void {
    reword(this, describe(this.#subject, this.violations, redactor));
    Object.assign(this, { violations: redactor.violations(this.violations) });
  }
}
