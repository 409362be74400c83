import { matchesPattern, type MessagePattern, type Trace } from '@rehearsal/core';
import { isPlainObject, nearName, splitPath, UsageError } from '@rehearsal/support';
import type { Execution } from '../execution';
import type { FieldUse } from '../expectation';
import { misuse, type Plan } from './plan';

function collectNames(value: unknown, into: Set<string>): void {
  if (Array.isArray(value)) for (const item of value) collectNames(item, into);
  else if (isPlainObject(value)) {
    for (const [name, field] of Object.entries(value)) {
      into.add(name);
      collectNames(field, into);
    }
  }
}

function namesIn(paths: readonly string[]): string[] {
  return paths.flatMap(splitPath).filter((step) => !/^\d+$/.test(step));
}

/** Refuses the patterns and paths of a relation that no execution matched because they are misspelt. */
export class NameCheck {
  readonly #unmatched: Set<MessagePattern>;
  /** For each use that has a name which was not seen yet, those that were. */
  readonly #seen: Map<FieldUse, Set<string>>;

  constructor(private readonly plan: Plan) {
    this.#unmatched = new Set(plan.expectations.flatMap(({ needs }) => needs.patterns ?? []));
    const uses = plan.expectations.flatMap(({ needs }) => needs.fields ?? []);
    this.#seen = new Map(uses.filter(({ paths }) => paths.length > 0).map((use) => [use, new Set()]));
  }

  note(execution: Execution): void {
    for (const pattern of this.#unmatched)
      if (execution.trace.messages.some((message) => matchesPattern(pattern, message)))
        this.#unmatched.delete(pattern);
    for (const [use, seen] of this.#seen) {
      collectNames(use.read(execution), seen);
      if (namesIn(use.paths).every((name) => seen.has(name))) this.#seen.delete(use);
    }
  }

  /** A field may be missing by right, so only one that is near another is refused. */
  refuseSlips(trace: Trace | undefined, more: readonly MessagePattern[] = []): void {
    const { definition } = this.plan;
    try {
      for (const pattern of [...this.#unmatched, ...more]) trace?.checkNames(pattern);
    } catch (error) {
      throw error instanceof UsageError ? misuse(definition, error.message, error) : error;
    }
    for (const [{ option, paths }, seen] of this.#seen) {
      const names = namesIn(paths);
      const others = [...seen].filter((name) => !names.includes(name));
      for (const name of names.filter((one) => !seen.has(one))) {
        const near = nearName(name, others);
        if (near !== undefined)
          throw misuse(
            definition,
            `${option} names "${name}", which no execution has. Did you mean "${near}"?`,
          );
      }
    }
  }
}
