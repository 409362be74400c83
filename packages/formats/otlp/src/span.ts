export const SPAN_KINDS = ['unspecified', 'internal', 'server', 'client', 'producer', 'consumer'] as const;

export type Attributes = ReadonlyMap<string, string | readonly string[]>;

/** The process that sent a span. */
export interface Origin {
  readonly service: string | undefined;
  /** Set in a trace that we exported. */
  readonly role: string | undefined;
  /** Tells it from other processes, as far as their resources differ. */
  readonly process: string;
}

/** Both are lower-case hex. */
export interface SpanName {
  readonly traceId: string;
  readonly id: string;
}

export interface Span extends SpanName {
  readonly parentId: string | undefined;
  readonly name: string;
  readonly kind: (typeof SPAN_KINDS)[number];
  /** Microseconds since 1970, by its process's clock. */
  readonly start: number;
  readonly end: number;
  /** How much later than `end` it may have ended. */
  readonly slack: number;
  /** Set if its status is an error, though the text may be empty. */
  readonly error: string | undefined;
  /** Numbers and booleans are text here, since SDKs differ on their types. */
  readonly attributes: Attributes;
  readonly links: readonly SpanName[];
  readonly hasDroppedLinks: boolean;
  /** Whether a sampler says that it kept this trace and dropped others. */
  readonly isOfSample: boolean;
  /** The name of the instrumentation that made it. */
  readonly scope: string;
  readonly origin: Origin;
}

/** The attributes that keep what the conventions have no name for, when a trace of ours is exported. */
export const OURS = {
  role: 'rehearsal.role',
  operation: 'rehearsal.operation',
  route: 'rehearsal.route',
  /** One on each line. */
  otherNames: 'rehearsal.other_names',
  conversation: 'rehearsal.conversation',
  outcome: 'rehearsal.outcome',
  /** The receiver's role, where it has no span. */
  to: 'rehearsal.to',
  /** `response`, `fault` or `none`. */
  reply: 'rehearsal.reply',
  replyOutcome: 'rehearsal.reply.outcome',
  /** These two hold the id of the span that sent a request. */
  answers: 'rehearsal.answers',
  stream: 'rehearsal.stream',
  /** Why the trace was incomplete. */
  gap: 'rehearsal.gap',
} as const;

/** The role of a service that plays several, where it is not known in which it sent. */
export const NO_ROLE = '(unknown)';

/** The first of these attributes that is a text and not empty. */
export function attribute({ attributes }: Pick<Span, 'attributes'>, ...names: string[]): string | undefined {
  for (const name of names) {
    const value = attributes.get(name);
    if (typeof value === 'string' && value !== '') return value;
  }
  return undefined;
}
