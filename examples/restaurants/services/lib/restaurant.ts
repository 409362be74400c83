/** Open on `day` from the hour `open` up to, but not including, the hour `close`. */
export interface OpeningHours {
  readonly day: number;
  readonly open: number;
  readonly close: number;
}

export interface Restaurant {
  readonly name: string;
  readonly zipCodes: readonly string[];
  readonly openingHours: readonly OpeningHours[];
}
