import { codeOf, ConnectionError, messageOf } from '@rehearsal/core';

const HUNG_UP = 'closed the connection before its reply was complete';

const CAUSES: Readonly<Record<string, string>> = {
  ECONNREFUSED:
    'refused the connection: nothing is listening there. Does the service exist yet, and is it running?',
  ENOTFOUND: 'has a host name that does not resolve.',
  EAI_AGAIN: 'has a host name that could not be looked up.',
  ECONNRESET: `${HUNG_UP}.`,
  EPIPE: `${HUNG_UP}.`,
  UND_ERR_SOCKET: `${HUNG_UP}.`,
  UND_ERR_RES_CONTENT_LENGTH_MISMATCH: `${HUNG_UP}.`,
};

/** What went wrong with a connection, as the end of a sentence that starts with the address. */
export function describeConnectionFailure(error: unknown): string {
  const code = codeOf(error) ?? '';
  if (/CERTIFICATE_REQUIRED|BAD_CERTIFICATE|UNKNOWN_CA/.test(code)) {
    return 'wants a client certificate that it trusts. Give one as tls.cert and tls.key.';
  }
  if (/CERT|SIGNATURE/.test(code)) {
    return `has a certificate that is not trusted (${messageOf(error)}). Give its authority as tls.ca.`;
  }
  if (/WRONG_VERSION_NUMBER|PACKET_LENGTH/.test(code))
    return 'does not speak TLS. Should the URL start with http://?';
  return CAUSES[code] ?? `could not be called: ${messageOf(error)}`;
}

export function connectionFailure(address: string, error: unknown): ConnectionError {
  return new ConnectionError(`${address} ${describeConnectionFailure(error)}`, { cause: error });
}
