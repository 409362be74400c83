/** An error as vitest has serialised it. */
export interface VitestError {
  readonly message: string;
  readonly stack?: string | undefined;
  readonly diff?: string | undefined;
}

/** vitest abridges the values in an error's message, and keeps them whole in its diff. */
export function failureText({ message, stack, diff }: VitestError): string {
  const text = stack?.includes(message) ? stack : String(message);
  return diff ? text.replace(message, () => `${message}\n\n${diff}\n`) : text;
}
