// A `MockResponse` is built before its operation is known. So its type notes what it was told, as `args`, `reply`,
// `partial`, `frames`, `fault` and `published`, and a typed mock's `returnFor` holds that against the operation's types.

export declare const TOLD: unique symbol;

/** The replies among what was given. A nested `MockResponse` is left to be checked when it runs, and so is `unknown`. */
export type RepliesIn<Given> = unknown extends Given
  ? never
  : Given extends (...args: never[]) => infer Result
    ? RepliesIn<Awaited<Result>>
    : Exclude<Given, { readonly [TOLD]: unknown }>;

export type Source =
  ((...args: never[]) => unknown) | PromiseLike<unknown> | AsyncIterable<unknown> | Iterator<unknown>;

/** The entries of a stream that are values. What a source gives has widened types, which would refuse a right name of an enumeration. */
export type FramesIn<Given> = RepliesIn<Exclude<Given, Source>>;

/** A reply with another status, or one that is invalid on purpose, need not be the usual one. */
export type Waiver<Options> = Options extends { readonly validate: false }
  ? { readonly isInvalid: true }
  : Options extends { readonly status: number }
    ? { readonly hasStatus: true }
    : unknown;

/** An event that the stub publishes, unless it may break its contract or its name is not spelt out. */
export type Published<Topic extends string, Payload, Validate> = false extends Validate
  ? unknown
  : string extends Topic
    ? unknown
    : { readonly published: { readonly [Name in Topic]: RepliesIn<Payload> } };
