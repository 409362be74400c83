import type { Violation } from '@rehearsal/core';
import { joinPath } from '@rehearsal/support';

/** Collects violations. Paths are built on the way out of a faulty field, so a valid message builds none. */
export class Findings {
  readonly violations: Violation[] = [];

  report(message: string, path = ''): void {
    this.violations.push({ path, message });
  }

  reportAll(messages: readonly string[], path = ''): void {
    for (const message of messages) this.report(message, path);
  }

  /** Puts the violations from the `since`th on under a field, an entry, or an entry of a field. */
  nest(since: number, key: string, index?: number): void {
    if (since === this.violations.length) return;
    const outer = index === undefined ? key : joinPath(key, index);
    for (const { path, message } of this.violations.splice(since)) {
      this.report(message, path === '' || path.startsWith('[') ? outer + path : joinPath(outer, path));
    }
  }
}
