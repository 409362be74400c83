import type { RestResult } from '@rehearsal/clients';

export type Digit = 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9;

export type AsNumber<Text> = Text extends `${infer Status extends number}` ? Status : never;

/** The statuses of `404`, or of a range such as `4XX`. */
export type StatusesIn<Key> = Key extends `${infer Class extends Digit}${'XX' | 'xx'}`
  ? AsNumber<`${Class}${Digit}${Digit}`>
  : AsNumber<Key>;

export type OtherStatuses<Keys> = Exclude<StatusesIn<`${1 | 2 | 3 | 4 | 5}XX`>, StatusesIn<Keys>>;

/** A status stands under the narrowest key that has it. */
export type StatusesUnder<Key, Keys> = Key extends 'default'
  ? OtherStatuses<Keys>
  : Key extends `${number}`
    ? AsNumber<Key>
    : Exclude<StatusesIn<Key>, AsNumber<Keys>>;

/** A REST reply with one of these statuses. */
export interface RestReply<Status extends number, Body> extends RestResult<Body> {
  readonly status: Status;
}

/**
 * One reply for each that the contract declares, told apart by `status`. Any other status may come too, from a fault
 * for one. Its body is `never`, so that an operation with one reply needs no test before its body is read.
 */
export type RestReplies<Results, Keys extends keyof Results = keyof Results> =
  | { [Key in Keys]: RestReply<StatusesUnder<Key, Keys>, Results[Key]> }[Keys]
  | ('default' extends Keys ? never : RestReply<OtherStatuses<Keys>, never>);
