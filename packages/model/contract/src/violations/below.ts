import type { Violation } from '@rehearsal/core';
import { joinPath } from '@rehearsal/support';

/** The violations of a part, as those of the message that has it at `path`. */
export function below(path: string, violations: readonly Violation[]): Violation[] {
  return violations.map(({ path: rest, message }) => ({
    path: rest === '' || rest.startsWith('[') ? path + rest : joinPath(path, rest),
    message,
  }));
}
