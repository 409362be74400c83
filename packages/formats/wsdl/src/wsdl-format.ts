import type { ContractFormat } from '@rehearsal/contract';
import { compareSoap } from './compare-soap';
import { loadWsdl } from './document/load-wsdl';
import { FORMAT_NAME } from './format-name';
import { replyChecker } from './http-binding/reply-checker';
import { SoapFault } from './soap-fault';
import { soapRunTypes, soapTypes } from './soap-types';

export const WSDL: ContractFormat = {
  name: FORMAT_NAME,
  wording: { contract: 'a WSDL contract', client: 'WSClient', mock: 'WSMock' },
  loader: {
    fileName: /\.wsdl$/i,
    // One with no binding is a part that another imports.
    isWhole: ({ glance }) => /<(\w+:)?binding\s/.test(glance),
    detect({ glance }) {
      if (!/^\s*</.test(glance)) return undefined;
      return /<([\w.-]+:)?definitions[\s>]/.test(glance) ? 'certain' : 'possible';
    },
    load: loadWsdl,
  },

  /** An operation is known by its name, in any port or overload. */
  counterpartsOf: ({ name }, other) =>
    other.operations.some((operation) => operation.name === name) ? other.variants(name) : [],
  compare: compareSoap,
  typesOf: soapTypes,
  runTypesOf: soapRunTypes,

  inputOf({ headers, body }) {
    const isSoap = 'soapaction' in headers || /soap\+xml|xop\+xml/i.test(String(headers['content-type']));
    return isSoap ? { input: body?.value } : undefined;
  },

  faultOf(error) {
    if (!(error instanceof SoapFault)) return undefined;
    const { faultName: name, code, reason, detail } = error;
    return { name, code, reason, detail };
  },
  replyChecker,
};
