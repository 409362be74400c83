import { problemWith, type Message, type Problem } from '@rehearsal/core';
import type { Result } from '@rehearsal/support';
import type { RuleVerdict } from './matching/judge';

/** A match of the antecedent that no consequent extends. */
export interface RuleViolation {
  /** The message at each point of the antecedent. */
  readonly points: Readonly<Record<string, Message>>;
  /** The antecedent's variables, with secrets redacted. */
  readonly values: Readonly<Record<string, unknown>>;
  /** For each consequent, what was missing, and the forbidden message if one got in the way. */
  readonly consequents: readonly { readonly reason: string; readonly forbidden?: Message | undefined }[];
}

export interface RuleResult extends Result<RuleVerdict> {
  /** The rule's name. */
  readonly rule: string;
  /** Present when the verdict is `violated` or `pending`. */
  readonly violation?: RuleViolation | undefined;
}

/** The messages that were forbidden, or else the last one that the antecedent matched. */
export function culpritsOf({ violation }: RuleResult): Message[] {
  const forbidden = violation?.consequents.flatMap((miss) => miss.forbidden ?? []) ?? [];
  const points = Object.values(violation?.points ?? {});
  return forbidden.length > 0 ? forbidden : points.sort((one, other) => one.id - other.id).slice(-1);
}

export function problemOf(result: RuleResult): Problem {
  return problemWith(culpritsOf(result), result.message);
}
