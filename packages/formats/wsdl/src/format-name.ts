export const FORMAT_NAME = 'WSDL';
