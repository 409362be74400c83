import { redactError } from '../secrets/redact-error';
import { redactText } from '../secrets/redact-text';

function withoutSecrets(text: string): string {
  return redactText(text, { isProse: true });
}

/** The base of every error that Rehearsal throws. Secrets are hidden in its text, and in that of its cause. */
export class RehearsalError extends Error {
  override name = 'RehearsalError';

  constructor(message?: string, options?: ErrorOptions) {
    super(message && withoutSecrets(message), options);
    redactError(options?.cause, withoutSecrets);
  }
}

/** An argument, an option or an order of calls that cannot work. */
export class UsageError extends RehearsalError {
  override name = 'UsageError';
}

/** Where in a file or a fetched document something is. */
export interface Place {
  readonly file: string;
  readonly line?: number | undefined;
}

/** A descriptor, model, rule file, trace or result that is missing or malformed. */
export class FileError extends RehearsalError {
  override name = 'FileError';
  readonly file: string;
  readonly line: number | undefined;

  constructor(
    problem: string,
    { file, line }: { readonly file: string; readonly line?: number | undefined },
    options?: ErrorOptions,
  ) {
    super(`${file}${line === undefined ? '' : `:${line}`}: ${problem}`, options);
    this.file = file;
    this.line = line;
  }
}

/** A contract that is missing or malformed. */
export class ContractError extends FileError {
  override name = 'ContractError';
}

/** The other side could not be reached, or hung up. */
export class ConnectionError extends RehearsalError {
  override name = 'ConnectionError';
}

/** A deadline passed. */
export class TimeoutError extends RehearsalError {
  override name = 'TimeoutError';
}

/** The other side answered, but not in the protocol that the contract names. */
export class ProtocolError extends RehearsalError {
  override name = 'ProtocolError';
}

/** An input is past an adjustable limit. The message names the option. */
export class LimitError extends RehearsalError {
  override name = 'LimitError';
}

/** The system under test did not do what the test demands. */
export class VerificationError extends RehearsalError {
  override name = 'VerificationError';
}

/** A program could not be started, never got ready, failed, or ended unasked. */
export class ProcessError extends RehearsalError {
  override name = 'ProcessError';
}
