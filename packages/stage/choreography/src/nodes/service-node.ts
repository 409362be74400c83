import type { LocalProcessOptions } from '@rehearsal/deployers';
import type { PortWatch } from './port-watch';

/** One copy of a service: a process, a started function, or something that runs already. */
export interface ServiceNode {
  /** Where it listens, which may change as it starts. Only a node that was given its endpoint has a path here. */
  readonly address: URL;
  readonly isRunning: boolean;
  /** Resolves when it is ready. For one that runs, it does nothing more. */
  start(): Promise<void>;
  /** Has it forget what a test has done, if it knows how. */
  reset(): unknown;
  /** Asks it to end, and resolves when it has. It can be started again. */
  stop(): Promise<void>;
  /** Like `stop`, but without warning. */
  kill(): Promise<void>;

  /** Of a node that we start. */
  readonly port?: PortWatch;
  readonly pid?: number | undefined;
  /** Of a command: the id that its processes are known by, also while they shut down. */
  readonly leader?: number | undefined;
  output?(): string[];
  /** Of a container: the command that runs this one inside it. */
  inside?(command: readonly string[]): Pick<LocalProcessOptions, 'command' | 'env' | 'cwd'>;
  /** After a call to it has failed: resolves when its death has been reported, or it seems to live on. */
  awaitDeath?(): Promise<void>;
}
