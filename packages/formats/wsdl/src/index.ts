export { compareSoap } from './compatibility/compare-soap';
export { loadWsdl } from './document/load-wsdl';
export { SoapFault } from './soap/soap-fault';
export { SoapMessage } from './soap/soap-message';
export { SoapOperation } from './soap/soap-operation';
