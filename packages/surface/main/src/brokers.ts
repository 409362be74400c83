export { Broker, type BrokerOptions, type PublishOptions } from '@rehearsal/brokers';
export { EventMock, type EventMockOptions } from '@rehearsal/mocks';
