/** What differs between SOAP 1.1 and 1.2. */
export interface SoapVersion {
  readonly name: '1.1' | '1.2';
  /** Of the envelope. */
  readonly namespace: string;
  /** Of the WSDL extension elements. */
  readonly bindingNamespace: string;
  readonly encodingNamespace: string;
  readonly mediaType: string;
}

export const SOAP_1_1: SoapVersion = {
  name: '1.1',
  namespace: 'http://schemas.xmlsoap.org/soap/envelope/',
  bindingNamespace: 'http://schemas.xmlsoap.org/wsdl/soap/',
  encodingNamespace: 'http://schemas.xmlsoap.org/soap/encoding/',
  mediaType: 'text/xml',
};

export const SOAP_1_2: SoapVersion = {
  name: '1.2',
  namespace: 'http://www.w3.org/2003/05/soap-envelope',
  bindingNamespace: 'http://schemas.xmlsoap.org/wsdl/soap12/',
  encodingNamespace: 'http://www.w3.org/2003/05/soap-encoding',
  mediaType: 'application/soap+xml',
};

export const SOAP_VERSIONS = [SOAP_1_1, SOAP_1_2];
