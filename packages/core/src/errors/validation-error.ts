import { Redactor } from '../secrets/redactor';
import { RehearsalError } from './errors';

/** One way in which a message breaks its contract. */
export interface Violation {
  /** The field, such as `items[2].price`; empty for the message as a whole. */
  readonly path: string;
  readonly message: string;
}

/** One indented line for each violation. */
export function formatViolations(violations: readonly Violation[], redactor = new Redactor()): string {
  return redactor
    .violations(violations)
    .map(({ path, message }) => `  ${path === '' ? '' : `${path}: `}${message}`)
    .join('\n');
}

/** A value that the test supplied breaks the contract. */
export class ValidationError extends RehearsalError {
  override name = 'ValidationError';
  readonly violations: readonly Violation[];

  /** @param subject What was checked, such as `The getPrice request`. */
  constructor(subject: string, violations: readonly Violation[]) {
    super(`${subject} does not fit the contract:\n${formatViolations(violations)}`);
    this.violations = new Redactor().violations(violations);
  }
}
