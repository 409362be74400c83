import type { ContractTypes, Untyped } from '@rehearsal/contract';
import { citing, Item, Service } from '@rehearsal/core';
import { checkContractSource, type ContractSource } from '@rehearsal/exchange';
import { SoapFault, type FaultValue } from '@rehearsal/wsdl';
import { Client } from './client';
import type { ClientOptions } from './client-options';
import { foreignReply } from './foreign-reply';
import { fromService } from './from-service';
import type { CompletedCall } from './prepared-call';
import type { ClientKind } from './session';

const KIND: ClientKind = { className: 'WSClient', protocol: 'soap', takesEvents: false };

/** Throws if the reply is neither a fault nor a result. */
function faultIn(completed: CompletedCall, operation: string): SoapFault | undefined {
  const { reply, reading } = completed;
  const { status = 0, redactor } = reply;
  if (reading.limitError) throw citing(reading.limitError, reply);
  if (reading.kind === 'fault' && reading.problem === undefined && reading.body) {
    const body = reading.body.bodyOf(reply);
    const [detail] = body.getChildren().filter(({ name }) => name.toLowerCase() === 'detail');
    return citing(new SoapFault(body.value as FaultValue, { operation, status, detail, redactor }), reply);
  }
  if (reading.problem !== undefined || status >= 300)
    throw foreignReply(completed, 'SOAP', reading.problem ?? 'it has no fault.');
  return undefined;
}

/** Calls a SOAP service from its WSDL. It does no I/O before the first call. */
export class WSClient<Types extends ContractTypes<Types> = Untyped> extends Client {
  constructor(wsdl: ContractSource | Service, options: ClientOptions = {}) {
    const isService = wsdl instanceof Service;
    const source = checkContractSource('WSClient', isService ? (wsdl.contract ?? '') : wsdl);
    super(KIND, source, isService ? fromService(wsdl, options) : options);
  }

  /**
   * Calls an operation with its fields in order, or with the whole message as a plain object or an item.
   * A fault throws `SoapFault`. A one-way operation gives an empty item.
   */
  async request<Name extends keyof Types & string>(
    operation: Name,
    ...args: Types[Name]['args'] | [message: Types[Name]['request'] | Item]
  ): Promise<Item<Types[Name]['response']>> {
    const completed = await this.call(operation, args);
    const { reply, reading } = completed;
    const fault = faultIn(completed, operation);
    if (fault) throw fault;
    return (reading.body ?? Item.fromValue({}, `${operation}Response`)).bodyOf(reply);
  }

  /** @internal */
  protected failureOf(completed: CompletedCall, operation: string): string | undefined {
    return faultIn(completed, operation)?.message;
  }
}
