export { Broker } from '@rehearsal/brokers';
export type { BrokerOptions, PublishOptions } from '@rehearsal/brokers';
export { EventMock } from '@rehearsal/mocks';
