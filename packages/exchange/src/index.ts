export {
  checkContractSource,
  checkProtocol,
  isContract,
  openContract,
  resolveEndpoint,
  serviceEndpoint,
  type ContractSource,
} from './contract-source';
export { Exchange, replyRecord, requestRecord, type Parties, type ReceivedResponse } from './exchange';
export { ExchangeServer, type Arrival, type ExchangeServerSettings } from './exchange-server';
export { announce, claim, isAttendedAt } from './handover';
export { verifyNone } from './verification';
export { operationOf, WireReader } from './wire-reader';
export { termsOf } from './call-terms';
