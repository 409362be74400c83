export { Broker } from '@rehearsal/brokers';
export type { BrokerOptions, PublishOptions } from '@rehearsal/brokers';
