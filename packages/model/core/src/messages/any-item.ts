export declare const ITEM: unique symbol;

/**
 * An `Item`, where one may stand for a plain value. Beside the class itself, the compiler would take any of its
 * members, such as `name`, for a field of that value.
 */
export interface AnyItem {
  readonly [ITEM]: unknown;
}
