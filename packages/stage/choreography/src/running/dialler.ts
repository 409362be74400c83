import type { Runtime, Switchboard } from '@rehearsal/redirects';
import type { FixedAddress } from '../definition/fixed-address';
import type { ServicePlan } from '../definition/service-plan';

/** A service that the run starts here. A function has no runtime of its own. */
export interface Dialler {
  readonly plan: ServicePlan;
  readonly runtime: Runtime | undefined;
  readonly hasKafkaAddon: boolean;
  readonly hasLed: Switchboard['hasLed'] | undefined;
}

export function runtimeAt({ runtime, hasKafkaAddon }: Dialler, { owner }: FixedAddress): Runtime | undefined {
  return runtime === 'preloaded' && hasKafkaAddon && owner.kind === 'broker' ? 'addon' : runtime;
}
