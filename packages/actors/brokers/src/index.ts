export type { EventOptions, Party } from './broker-event';
export { EVENT_OPTION_NAMES, type BrokerOptions, type PublishOptions } from './broker-options';
export { Broker } from './broker';
export type { Cause } from './event-composer';
export type { LocalConsumer } from './switchboard';
