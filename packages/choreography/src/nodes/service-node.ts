import type { ServiceReadiness } from '@rehearsal/core';

export const LOOPBACK = '127.0.0.1';
export const DEFAULT_READY_TIMEOUT = 30_000;

/** One copy of a service: a process, a started function, or something that runs already. */
export interface ServiceNode {
  /** Where it listens. Only a node that was given its endpoint has a path here. */
  readonly address: URL;
  readonly isRunning: boolean;
  readonly pid?: number | undefined;
  /** Resolves when it is ready. */
  start(): Promise<void>;
  stop(): Promise<void>;
  kill(): Promise<void>;
  reset?(): unknown;
  output?(): string[];
}

export interface NodeSettings {
  /** How errors refer to it. */
  readonly title: string;
  readonly ready: ServiceReadiness;
  readonly readyTimeout: number;
}

/** A service's environment and command, filled in for one port. */
export interface Launch {
  readonly port: number;
  readonly env: Readonly<Record<string, string>>;
  readonly command: readonly string[];
}
