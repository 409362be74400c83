export type { EventOptions, Party } from './adapter';
export { Broker } from './broker';
export { EVENT_OPTION_NAMES, type BrokerOptions, type PublishOptions } from './broker-options';
export type { Cause } from './event-composer';
export type { LocalConsumer } from './switchboard';
