/** One way in which a message breaks its contract. */
export interface Violation {
  /** The field, such as `items[2].price`; empty for the message as a whole. */
  readonly path: string;
  readonly message: string;
}
