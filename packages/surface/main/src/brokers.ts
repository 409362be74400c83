export {
  Broker,
  type BrokerOptions,
  type EventOptions,
  type PublishOptions,
  type RegistryOption,
} from '@rehearsal/brokers';
export { EventMock, type EventMockOptions } from '@rehearsal/mocks';
