const MOST_CAUSES = 10;

/** Changes the message and the stack of an error and of its causes, all of which a test runner prints. */
export function redactError(error: unknown, redact: (text: string) => string, depth = 0): void {
  if (typeof error !== 'object' || error === null || depth > MOST_CAUSES) return;
  const { message, cause } = error as Partial<Error>;
  if (typeof message === 'string') reword(error as Error, redact(message));
  redactError(cause, redact, depth + 1);
}

/** A stack repeats the message as it was at first. */
export function reword(error: Error, wording: string): void {
  if (wording === error.message) return;
  const { message, stack } = error;
  const own = { writable: true, configurable: true };
  Reflect.defineProperty(error, 'message', { ...own, value: wording });
  if (typeof stack === 'string')
    Reflect.defineProperty(error, 'stack', { ...own, value: stack.replace(message, () => wording) });
}
