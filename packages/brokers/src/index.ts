export type { BrokerEvent, EventOptions } from './adapter';
export { Broker } from './broker';
export type { BrokerOptions, PublishOptions } from './broker-options';
export type { LocalConsumer } from './switchboard';
