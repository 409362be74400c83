import type { ServiceReadiness } from '@rehearsal/core';
import type { PortWatch } from './port-watch';

export const LOOPBACK = '127.0.0.1';
export const DEFAULT_READY_TIMEOUT = 30_000;

/** One copy of a service: a process, a started function, or something that runs already. */
export interface ServiceNode {
  /** Where it listens. Only a node that was given its endpoint has a path here. */
  readonly address: URL;
  readonly isRunning: boolean;
  readonly pid?: number | undefined;
  /** Of a node that we start. */
  readonly port?: PortWatch;
  /** Resolves when it is ready. */
  start(): Promise<void>;
  stop(): Promise<void>;
  kill(): Promise<void>;
  reset?(): unknown;
  output?(): string[];
  /** After a call to it has failed: resolves when its death has been reported, or it seems to live on. */
  awaitDeath?(): Promise<void>;
}

export interface NodeSettings {
  /** How errors refer to it. */
  readonly title: string;
  readonly ready: ServiceReadiness;
  readonly readyTimeout: number;
  /** If not, it cannot be expected to listen there. */
  readonly knowsItsPort: boolean;
}

/** A service's environment and command, filled in for one port. */
export interface Launch {
  readonly port: number;
  readonly env: Readonly<Record<string, string>>;
  readonly command: readonly string[];
}
