export { beforeLoadOn, leadLoadOn } from './before-load';
export type { ConversationContext } from './conversation-module';
export { offerGauge, watchGauges, type Utilisation } from './gauges';
export type { LoadPlanOptions } from './load-options';
export { LoadResult, type LoadError } from './load-result';
export { witnessLoads } from './load-witness';
export { multipleConversations, type ConversationLoadOptions } from './multiple-conversations';
export { percentileOf } from './percentile';
export { inputsOf, sendRequests, type RequestLoadOptions } from './send-requests';
