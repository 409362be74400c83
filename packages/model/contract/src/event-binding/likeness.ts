/** The signs that an event was meant as a message, whether or not it is a valid one. */
export interface Likeness {
  /** Whether the event calls itself by one of the message's names. */
  readonly isNamed: boolean;
  /** The paths of the payload's fields that the message declares. */
  readonly fields: readonly string[];
  /** Whether the payload has no other fields. */
  readonly isComplete: boolean;
  /** The fields whose values the message lists, and which have another. */
  readonly clashes: readonly string[];
  /** Whether its encoding, a header or a CloudEvent's type shows that it is something else. */
  readonly isForeign: boolean;
}

/** Whether something in the event, such as a field `kind`, tells that it is `rival` and not `one`. */
export function isRuledOut(one: Likeness, rival: Likeness): boolean {
  if (one.isNamed !== rival.isNamed) return rival.isNamed;
  return (
    one.isForeign || one.clashes.some((path) => rival.fields.includes(path) && !rival.clashes.includes(path))
  );
}

/** Most schemas are open, so that an event is valid for a message says little of whether it is that message. */
export function isLikelier(one: Likeness, rival: Likeness): boolean {
  if (one.isNamed !== rival.isNamed) return one.isNamed;
  return one.fields.length > rival.fields.length && !isRuledOut(one, rival);
}
