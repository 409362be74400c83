/** What one conversation is given. */
export interface ConversationContext<State = unknown> {
  /** Counts the conversations from 0, warm-up included. */
  readonly number: number;
  /** What `setUp` returned, or else the `data` option. */
  readonly state: State;
  /** Send these with every request: they tie the steps together, and say whether they are to be recorded. */
  readonly headers: { readonly traceparent: string };
  /** Aborts at the timeout. */
  readonly signal: AbortSignal;
}

/** The exports of a module that `multipleConversations` runs. */
export interface ConversationModule {
  /** One conversation. It fails by throwing. */
  default(context: ConversationContext): unknown;
  setUp?(data: unknown): unknown;
  tearDown?(state: unknown): unknown;
}
