import type { Redactor } from '../secrets/redactor';
import type { Violation } from '../violation';
import type { HEADER_ITEMS_FIELD } from './header-items-field';
import type { Item } from './item';
import type { Delivery, Headers, MessageKind, Outcome } from './message-parts';

/** A message, for the code that `Message` itself builds on. */
export interface MessageFacts {
  readonly id: number;
  readonly number: string;
  readonly kind: MessageKind;
  readonly from: string | undefined;
  readonly to: string | undefined;
  readonly fromService: string | undefined;
  readonly toService: string | undefined;
  readonly operation: string | undefined;
  readonly otherNames: readonly string[];
  readonly route: string | undefined;
  readonly answers: MessageFacts | undefined;
  readonly stream: MessageFacts | undefined;
  readonly opener: MessageFacts;
  readonly isOfEarlierStream: boolean;
  readonly isUndescribed: boolean;
  readonly method: string | undefined;
  readonly url: string | undefined;
  readonly key: unknown;
  readonly partition: number | undefined;
  readonly offset: number | undefined;
  readonly isTombstone: boolean;
  readonly status: number | undefined;
  readonly outcome: Outcome;
  readonly note: string | undefined;
  readonly injected: readonly string[];
  readonly deliveries: readonly Delivery[];
  readonly headers: Headers;
  readonly trailers: Headers;
  readonly [HEADER_ITEMS_FIELD]: Readonly<Record<string, Item>>;
  readonly path: Readonly<Record<string, unknown>>;
  readonly query: Readonly<Record<string, unknown>>;
  readonly body: Item | undefined;
  readonly violations: readonly Violation[];
  readonly redactor: Redactor;
}

/** Whether it is an event that went through a broker. The other events are frames. */
export function isBrokerEvent({ kind, stream }: Pick<MessageFacts, 'kind' | 'stream'>): boolean {
  return kind === 'event' && stream === undefined;
}
