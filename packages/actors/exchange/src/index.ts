export { termsOf } from './call-terms';
export { searchableEnvelope, withData, withJsonData } from './cloud-event-data';
export { inEnvelopeOf, mayBeCloudEvent, wholeBodyOf } from './cloud-events';
export { loadContract, loadPublishedContract } from './load-contract';
export {
  checkContractSource,
  isContract,
  openContract,
  resolveEndpoint,
  serviceEndpoint,
  type ContractSource,
} from './contract-source';
export { CALLER_HUNG_UP, SERVICE_HUNG_UP, STILL_OPEN } from './cut-off';
export { ExchangeServer, type Arrival, type ExchangeServerSettings, type Serve } from './exchange-server';
export { Exchange, replyRecord, requestRecord, type Parties, type ReceivedResponse } from './exchange';
export { announce, claim, isAnyAnnounced, isAttendedAt } from './handover';
export { UNFINISHED_NOTE, whenUnfinished } from './unfinished';
export { operationOf, streamsOf, WireReader } from './wire-reader';
export { checkHealth, type HealthOptions } from './check-health';
