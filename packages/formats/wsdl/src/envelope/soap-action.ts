/** HTTP headers are ASCII, and an action is a URI. */
export function headerAction(action: string): string {
  return action.replace(/[^ -~]+/g, encodeURIComponent);
}

/** Senders escape what is not ASCII, or write it as it is in Latin-1 or UTF-8. */
export function isSameAction(declared: string, received: string | undefined): boolean {
  if (received === undefined || received === declared) return received === declared;
  if (!/[^ -~]/.test(declared)) return false;
  return received === headerAction(declared) || received === Buffer.from(declared).toString('latin1');
}
