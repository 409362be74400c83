export type { FaultValue } from './messages/fault-value';
export { SoapFault } from './soap-fault';
export { WSDL } from './wsdl-format';
