import type { NodeReadiness } from '../definition/service-plan';
import type { FixedPort } from './fixed-port';

export const DEFAULT_READY_TIMEOUT = 30_000;

export interface NodeSettings {
  /** How errors refer to it. */
  readonly title: string;
  readonly ready: NodeReadiness;
  readonly readyTimeout: number;
  readonly http2: boolean | undefined;
  /** The port that the run has reserved for it. A service that runs already has none. */
  readonly ownPort: number | undefined;
  /** The one that it may listen on instead. */
  readonly fixedPort?: FixedPort | undefined;
  /** If not, it cannot be expected to listen there. */
  readonly knowsItsPort: boolean;
}
