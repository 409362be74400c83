import type { Label } from './label';

/** One point comes before another. `begin` and `end` are points too. */
export interface Precedence {
  readonly from: string;
  readonly to: string;
  /** No message strictly between the two has this label. */
  readonly without?: Label | undefined;
  /** `to` is the first message with its label after `from`. */
  readonly next?: boolean | undefined;
  /** `from` is the last message with its label before `to`. */
  readonly previous?: boolean | undefined;
  /** At most this many milliseconds lie between the two. */
  readonly within?: number | undefined;
}

/** A comparison such as `'paid >= due'`, or a function of the variables' values. */
export type Guard = string | ((values: Readonly<Record<string, unknown>>) => boolean);

/** Points, each standing for a message, and constraints on them. */
export interface Scenario {
  readonly points?: Readonly<Record<string, Label>> | undefined;
  readonly order?: readonly Precedence[] | undefined;
  /** Groups of points that are one and the same message. */
  readonly same?: readonly (readonly string[])[] | undefined;
  /** Groups of points that are all different messages. */
  readonly distinct?: readonly (readonly string[])[] | undefined;
  readonly where?: Guard | readonly Guard[] | undefined;
}

/** Every match of `when` must extend to a match of one scenario of `require`. */
export interface RuleDefinition {
  readonly name: string;
  /** The antecedent. Left out, it matches every trace once. */
  readonly when?: Scenario | undefined;
  /** The consequents. With none, `when` must never happen. */
  readonly require?: readonly Scenario[] | undefined;
}
