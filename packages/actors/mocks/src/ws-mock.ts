import type { ContractTypes, Untyped } from '@rehearsal/contract';
import { checkContractSource, type ContractSource } from '@rehearsal/exchange';
import { HttpMock } from './http-mock';
import type { MockOptions } from './mock-options';
import type { Speaking, StubsFor } from './stub-types';

/** A SOAP service made from its WSDL alone. */
export class WSMock<Types extends ContractTypes<Types> = Untyped> extends HttpMock {
  constructor(name: string, wsdl: ContractSource, options: MockOptions = {}) {
    super(name, checkContractSource(`The WSMock "${name}"`, wsdl), 'soap', options);
  }

  /** Where it publishes its WSDL, with the addresses pointing at itself. */
  get wsdlUrl(): string {
    return this.contractUrl;
  }

  /** Adds stubs. They are checked against the contract at once, or by `start()` if that is still to load it. */
  returnFor<Name extends keyof Types & string, Told extends unknown[]>(
    operation: Name,
    ...responses: StubsFor<Told, Speaking<'soap', Types>, Name>
  ): this {
    return this.addStubs(operation, responses);
  }
}
