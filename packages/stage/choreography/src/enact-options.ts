import type { RunTypes } from '@rehearsal/core';
import type { Run } from './run';
import type { StageOptions } from './stage-options';

export interface EnactOptions<Roles extends RunTypes = RunTypes> extends StageOptions {
  /** Runs when the mocks listen and no service has started, to stub what services call as they start. */
  readonly beforeStart?: ((run: Run<Roles>) => unknown) | undefined;
}

export const ENACT_OPTION_NAMES = [
  ...(['mock', 'services', 'setUp', 'beforeStart', 'deployer', 'network', 'contracts'] as const),
  ...(['dependencies', 'onOutput', 'signal'] as const),
] satisfies (keyof EnactOptions)[];
