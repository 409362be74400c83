export interface WaitOptions {
  /** How many matching messages to wait for, those already recorded included. */
  readonly count?: number | undefined;
  /** Default: 3,000 ms. */
  readonly timeout?: number | undefined;
}

export interface SettleOptions {
  /** How long nothing must have been in flight. Default: 50 ms. */
  readonly quietFor?: number | undefined;
  /** Default: 3,000 ms more than `quietFor`. */
  readonly timeout?: number | undefined;
}

/** One message, or with a count a list of them. */
export type Waited<Found, Options> = Options extends { readonly count: number } ? Found[] : Found;
