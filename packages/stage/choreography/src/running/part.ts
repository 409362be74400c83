import type { Problem } from '@rehearsal/core';
import type { ContractShelf } from './contract-shelf';

/**
 * One kind of thing that a run consists of, such as its brokers or its services. The stage takes each step for all its
 * parts before the next step: `open`, `start` and `reset` in the order of the parts, `stop` and `close` in reverse.
 */
export interface Part {
  /** Gets its addresses, and listens if it is a server of ours. No service runs yet. */
  open?(contracts: ContractShelf): Promise<void>;
  /** Starts those of its programs that are down, and resolves when they are ready. */
  start?(): Promise<void>;
  /** Whether a program of its is down or has been started anew, so that the run must be set up again. */
  readonly hasLostState?: boolean;
  /** The set-up calls have given its programs their state. */
  noteSetUp?(): void;
  /** Forgets what a test has done to it. */
  reset?(): Promise<void> | void;
  /** What has gone wrong since the last reset, one paragraph each. */
  problems?(): Problem[];
  /** Ends what makes calls, while everything that it may call still listens. */
  stop?(): Promise<void> | void;
  /** Gives its addresses back. Like `stop`, it is called even if `open` failed or never ran. */
  close?(): Promise<void> | void;
}
