import type { ReplyCheck } from '@rehearsal/contract';
import type { ConnectionOptions } from '@rehearsal/http';
import type { OutgoingRequest } from '@rehearsal/transport';
import type { LoadPlan } from '../load-options';
import type { Totals } from './tally';

// What passes between the test's thread and the generator's.

export interface RequestWork {
  readonly kind: 'requests';
  readonly origin: string;
  readonly requests: readonly OutgoingRequest[];
  /** The format's own test of a body. Without one, only the status counts. */
  readonly replyCheck: ReplyCheck | undefined;
  readonly okStatuses: readonly number[] | undefined;
  readonly connection: ConnectionOptions;
}

export interface ConversationWork {
  readonly kind: 'conversations';
  readonly file: string;
  readonly data: unknown;
}

export interface K6Work {
  readonly kind: 'k6';
  readonly command: string;
  readonly script: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

export interface LoadJob {
  readonly plan: LoadPlan;
  readonly work: RequestWork | ConversationWork | K6Work;
}

export type WorkerReport =
  | { readonly kind: 'warmed up' }
  | { readonly kind: 'done'; readonly totals: Totals; readonly busy: number }
  | { readonly kind: 'failed'; readonly message: string; readonly isBadUsage: boolean };
