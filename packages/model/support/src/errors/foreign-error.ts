// Inside jest, Node's own errors fail `instanceof Error`, so these look at the shape.

function property(error: unknown, name: string): string | undefined {
  if (typeof error !== 'object' || error === null) return undefined;
  const found = (error as Record<string, unknown>)[name];
  return typeof found === 'string' ? found : undefined;
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  return property(error, 'message') || (codeOf(error) ?? String(error));
}

/** The `code` of anything thrown, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return property(error, 'code');
}
