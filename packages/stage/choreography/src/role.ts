import { checkContractOptions } from '@rehearsal/contract';
import type { ContractSource } from '@rehearsal/exchange';
import type { Fallback } from '@rehearsal/mocks';
import { checkOptionNames, formatValue, UsageError } from '@rehearsal/support';
import { roleContracts } from './definition/role-contracts';

export interface RoleOptions {
  /** What its callers dial, such as `catalogue:8080` or `https://pay.example`, or several. */
  readonly address?: string | readonly string[] | undefined;
  /** The broker on which it exchanges events. Default: the choreography's only one. */
  readonly broker?: string | undefined;
  /** What its mock does with a request or an event that no stub takes. Default: `fail`. */
  readonly fallback?: Fallback | undefined;
  /** The folders in which the imports of its `.proto` file are looked for first, as by protoc's `-I`. */
  readonly importPaths?: readonly string[] | undefined;
  /** For a role with no contract, templates such as `GET /products/{sku}`, where its paths do not show what is an id. */
  readonly routes?: readonly string[] | undefined;
}

/** A part in a choreography, which any service with the right interface and behaviour can play. */
export class Role {
  readonly name: string;
  /** That of its calls. Undefined for a role that has only events, or that nobody calls. */
  readonly contract: ContractSource | undefined;
  /** Its AsyncAPI document, if it has one. */
  readonly eventContract: ContractSource | undefined;
  /** @internal */
  readonly options: RoleOptions;

  /** @param contract A WSDL, OpenAPI, protobuf or AsyncAPI document; or a list of one for calls and one for events. */
  constructor(
    name: string,
    contract?: ContractSource | readonly ContractSource[],
    options: RoleOptions = {},
  ) {
    if (typeof name !== 'string' || name.trim() === '') {
      throw new UsageError(`A Role's first argument is its name, such as "bank", not ${formatValue(name)}.`);
    }
    checkOptionNames(`The role "${name}"`, options, [
      'address',
      'broker',
      'fallback',
      'importPaths',
      'routes',
    ]);
    checkContractOptions({ importPaths: options.importPaths });
    this.name = name;
    ({ calls: this.contract, events: this.eventContract } = roleContracts(name, contract));
    this.options = options;
  }
}
