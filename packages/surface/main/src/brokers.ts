export { Broker, type BrokerOptions, type PublishOptions } from '@rehearsal/brokers';
export { EventMock } from '@rehearsal/mocks';
