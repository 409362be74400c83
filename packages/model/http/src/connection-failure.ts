import { codeOf, ConnectionError, messageOf } from '@rehearsal/support';

const HUNG_UP = 'closed the connection before its reply was complete.';

const CAUSES: Readonly<Record<string, string>> = {
  ECONNREFUSED:
    'refused the connection: nothing is listening there. Does the service exist yet, and is it running?',
  ENOTFOUND: 'has a host name that does not resolve.',
  EAI_AGAIN: 'has a host name that could not be looked up.',
  ECONNRESET: HUNG_UP,
  EPIPE: HUNG_UP,
  UND_ERR_SOCKET: HUNG_UP,
  UND_ERR_RES_CONTENT_LENGTH_MISMATCH: HUNG_UP,
};

/**
 * What went wrong with a connection, as the end of a sentence that starts with the address.
 * @param tlsOption What the user's TLS settings for this connection are called.
 */
export function describeConnectionFailure(error: unknown, isSecure = false, tlsOption = 'tls'): string {
  const code = codeOf(error) ?? '';
  const giveCertificate = `Give one as ${tlsOption}.cert and ${tlsOption}.key.`;
  if (/CERTIFICATE_REQUIRED|BAD_CERTIFICATE|UNKNOWN_CA/.test(code)) {
    return `wants a client certificate that it trusts. ${giveCertificate}`;
  }
  if (code.includes('ALTNAME')) {
    return `has a certificate for another name (${messageOf(error)}). Give that name as ${tlsOption}.servername.`;
  }
  if (code.includes('EXPIRED')) return 'has a certificate that has expired.';
  if (/CERT|SIGNATURE/.test(code)) {
    return `has a certificate that is not trusted (${messageOf(error)}). Give its authority as ${tlsOption}.ca.`;
  }
  if (/wrong version number|packet length/.test(messageOf(error)))
    return 'does not speak TLS. Should the URL start with http://?';
  if (code.startsWith('HPE_') || /HTTP\/1.1 protocol/.test(messageOf(error)))
    return `did not answer in HTTP: ${messageOf(error)}`;
  if (isSecure && CAUSES[code] === HUNG_UP)
    return `${HUNG_UP} Does it want a client certificate? ${giveCertificate}`;
  return CAUSES[code] ?? `could not be called: ${messageOf(error)}`;
}

export function connectionFailure(address: string, error: unknown, tlsOption = 'tls'): ConnectionError {
  const cause = describeConnectionFailure(error, address.startsWith('https:'), tlsOption);
  return new ConnectionError(`${address} ${cause}`, { cause: error });
}
