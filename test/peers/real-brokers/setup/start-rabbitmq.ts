import { setUp, virtualHostsOn } from './start-brokers';

export default setUp('rabbitmq', virtualHostsOn(3));
