const listeners = new Set<(target: object | undefined) => void>();

/**
 * Says that the test does something to the system, such as a call or the release of a message.
 * @param target The trace that it is recorded in, if it is.
 */
export function noteTestAction(target?: object): void {
  if (listeners.size > 0) for (const listener of [...listeners]) listener(target);
}

/** A listener may refuse the action by throwing. */
export function onTestAction(listener: (target: object | undefined) => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}
