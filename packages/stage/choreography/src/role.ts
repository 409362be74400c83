import { checkContractSource, type ContractSource } from '@rehearsal/exchange';
import type { Fallback } from '@rehearsal/mocks';
import { checkOptionNames, formatValue, UsageError } from '@rehearsal/support';

export interface RoleOptions {
  /** The broker on which it exchanges events. Default: the choreography's only one. */
  readonly broker?: string | undefined;
  /** What its mock does with a request that no stub takes. Default: `fail`. */
  readonly fallback?: Fallback | undefined;
  /** For a role with no contract, templates such as `GET /products/{sku}`, where its paths do not show what is an id. */
  readonly routes?: readonly string[] | undefined;
}

/** A part in a choreography, which any service with the right interface and behaviour can play. */
export class Role {
  readonly name: string;
  /** Undefined for a role that has only events, or that nobody calls. */
  readonly contract: ContractSource | undefined;
  /** @internal */
  readonly options: RoleOptions;

  constructor(name: string, contract?: ContractSource, options: RoleOptions = {}) {
    if (typeof name !== 'string' || name.trim() === '') {
      throw new UsageError(`A Role's first argument is its name, such as "bank", not ${formatValue(name)}.`);
    }
    checkOptionNames(`The role "${name}"`, options, ['broker', 'fallback', 'routes']);
    this.name = name;
    this.contract = contract === undefined ? undefined : checkContractSource(`The role "${name}"`, contract);
    this.options = options;
  }
}
