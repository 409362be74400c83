import type { ContractOptions } from '@rehearsal/contract';
import type { Deployer } from '@rehearsal/deployers';
import type { MockOptions } from '@rehearsal/mocks';
import type { Network } from './choreography-options';
import type { ServiceChanges } from './definition/definition';
import type { Run } from './run';

export type RoleMockOptions = Pick<MockOptions, 'fallback' | 'invalidRequests'>;

export interface EnactOptions {
  /** The roles to mock in place of their services: a list, or options for each. */
  readonly mock?: readonly string[] | Readonly<Record<string, RoleMockOptions>> | undefined;
  /** Changes to services, by name: more environment, or another command, function or endpoint. */
  readonly services?: ServiceChanges | undefined;
  /** `false` leaves out the choreography's set-up calls. */
  readonly setUp?: boolean | undefined;
  /** Runs when the mocks listen and no service has started, to stub what services call as they start. */
  readonly beforeStart?: ((run: Run) => unknown) | undefined;
  /** For `run.scale`. Default: more local processes, behind a balancer. */
  readonly deployer?: Deployer | undefined;
  readonly network?: Network | undefined;
  /** For reading the contracts. Its `tls` also serves for reaching services over HTTPS. */
  readonly contracts?: ContractOptions | undefined;
  /** @internal Hears every line that a service prints. */
  readonly onOutput?: ((service: string, line: string) => void) | undefined;
}

export const ENACT_OPTION_NAMES = [
  ...(['mock', 'services', 'setUp', 'beforeStart', 'deployer', 'network', 'contracts', 'onOutput'] as const),
] satisfies (keyof EnactOptions)[];
