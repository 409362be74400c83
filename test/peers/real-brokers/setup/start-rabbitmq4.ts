import { setUp, virtualHostsOn } from './start-brokers';

export default setUp('rabbitmq4', virtualHostsOn(4));
