import type { Library } from '../clients/driver';
import type { Settings } from '../clients/settings';

export interface Draft {
  readonly key?: string | null;
  /** `null` is a tombstone. */
  readonly label: string | null;
  /** The label is padded to it. */
  readonly size?: number;
  readonly headers?: [name: string, value: string | null][];
  /** Taken modulo the topic's partitions. Left out, the key chooses. */
  readonly partition?: number;
  /** Milliseconds after a fixed moment. */
  readonly time: number;
}

export interface Batch {
  readonly topic: string;
  readonly records: readonly Draft[];
}

export interface Writer {
  readonly by: Library;
  readonly settings: Settings;
}

export type Question =
  | { do: 'leaders'; topic: string }
  | { do: 'setting'; topic: string; name: string }
  | { do: 'offsetAt'; topic: string; partition: number; time: number | 'start' | 'end' }
  | { do: 'committed'; group: string; topic: string; partition: number }
  | { do: 'describeGroup'; group: string };

export type Change =
  | { do: 'createTopic'; topic: string; partitions: number; config?: Record<string, string> }
  | { do: 'growTopic'; topic: string; partitions: number }
  | { do: 'deleteTopic'; topic: string }
  | { do: 'setOffsets'; group: string; topic: string; partition: number; offset: number }
  | { do: 'deleteGroup'; group: string };

export interface Transaction extends Writer {
  readonly do: 'transact';
  readonly batches: readonly Batch[];
  /** What another producer sends while the transaction is open. */
  readonly meanwhile?: Batch & Writer;
  /** The group whose positions it commits. */
  readonly offsetsOf?: string;
  /** With `fence`, a successor takes the transactional id before the commit. */
  readonly end: 'commit' | 'abort' | 'fence';
}

export interface Join {
  readonly do: 'join';
  readonly by: Library;
  readonly group: string;
  readonly topics: readonly string[];
  readonly isolation: 'read_committed' | 'read_uncommitted';
  readonly protocol: 'classic' | 'consumer';
}

/** An action whose result would depend on timing, in the state that it meets, is skipped. So any part of a program runs. */
export type Action =
  | ((Question | Change) & { by: Library })
  | ({ do: 'send' } & Batch & Writer)
  | { do: 'sendTooMuch'; by: Library; topic: string }
  | Transaction
  | Join
  | { do: 'commit' | 'leave'; group: string }
  /** `back` offsets before its position, in one of the partitions that it has read. */
  | { do: 'seek'; group: string; back: number | 'out of range' };
