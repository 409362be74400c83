import type { ContractOptions } from '@rehearsal/contract';
import type { Deployer } from '@rehearsal/deployers';
import type { MockOptions } from '@rehearsal/mocks';
import type { NetworkOptions } from './choreography-options';
import type { CastChanges } from './definition/changes';

export type RoleMockOptions = Pick<MockOptions, 'fallback' | 'invalidRequests'>;

/** How one run differs from its choreography. */
export interface StageOptions extends CastChanges {
  /** The roles to mock in place of their services: a list, or options for each. */
  readonly mock?: readonly string[] | Readonly<Record<string, RoleMockOptions>> | undefined;
  /** `false` leaves out the choreography's set-up calls. */
  readonly setUp?: boolean | undefined;
  /** For `run.scale`. Default: more local processes, behind a balancer. */
  readonly deployer?: Deployer | undefined;
  readonly network?: NetworkOptions | undefined;
  /** For reading the contracts. Its `tls` also serves for reaching services over HTTPS. */
  readonly contracts?: ContractOptions | undefined;
  /** @internal Hears every line that a service prints. */
  readonly onOutput?: ((service: string, line: string) => void) | undefined;
  /** @internal Calls the start off: what has been started is stopped, and the start rejects. */
  readonly signal?: AbortSignal | undefined;
}
