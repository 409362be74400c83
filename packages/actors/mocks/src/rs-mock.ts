import type { ContractTypes, Untyped } from '@rehearsal/contract';
import { checkContractSource, isContract, type ContractSource } from '@rehearsal/exchange';
import { isPlainObject } from '@rehearsal/support';
import { HttpMock } from './http-mock';
import type { MockOptions } from './mock-options';
import type { Speaking, StubsFor } from './stub-types';

/** A REST service made from its OpenAPI document, or from its stubs alone. */
export class RSMock<Types extends ContractTypes<Types> = Untyped> extends HttpMock {
  /** With no contract, an operation is a method and a path: `GET /pets/{id}`. */
  constructor(name: string, options?: MockOptions);
  constructor(name: string, openapi: ContractSource | undefined, options?: MockOptions);
  constructor(name: string, source?: ContractSource | MockOptions, options: MockOptions = {}) {
    const isOptions = !isContract(source) && isPlainObject(source);
    const contract = isOptions ? undefined : (source as ContractSource | undefined);
    const checked =
      contract === undefined ? undefined : checkContractSource(`The RSMock "${name}"`, contract);
    super(name, checked, 'rest', isOptions ? source : options);
  }

  /** Adds stubs. They are checked against the contract at once, or by `start()` if that is still to load it. */
  returnFor<Name extends keyof Types & string, Told extends unknown[]>(
    operation: Name,
    ...responses: StubsFor<Told, Speaking<'rest', Types>, Name>
  ): this {
    return this.addStubs(operation, responses);
  }
}
