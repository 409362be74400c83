import { codeOf, ConnectionError, messageOf } from '@rehearsal/support';
import { MAX_HEADER_BYTES } from './header-limit';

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
  UND_ERR_HEADERS_OVERFLOW: `answered with more than ${MAX_HEADER_BYTES / 1024} KB of headers.`,
  ERR_HTTP2_ERROR: 'did not answer in HTTP/2. If it speaks only HTTP/1.1, leave the option http2 out.',
  ERR_SSL_TLSV1_ALERT_NO_APPLICATION_PROTOCOL:
    'refused our version of HTTP in the TLS handshake. Is the option http2 right?',
};

/** A server of HTTP/2 opens with a short SETTINGS frame, and undici's error holds what it could not parse. */
function beginsAsHttp2(error: unknown): boolean {
  const { data } = error as { data?: unknown };
  return typeof data === 'string' && data.startsWith('\0\0') && data.startsWith('\x04\0', 3);
}

/**
 * What went wrong with a connection, as the end of a sentence that starts with the address.
 * @param tlsOption What the user's TLS settings for this connection are called.
 */
export function describeConnectionFailure(
  error: unknown,
  mayWantCertificate = false,
  tlsOption = 'tls',
): string {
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
    return `did not answer in HTTP: ${messageOf(error)}${beginsAsHttp2(error) ? '. It speaks HTTP/2: set http2: true.' : ''}`;
  if (code === 'ERR_HTTP2_STREAM_ERROR' || code === 'ERR_HTTP2_SESSION_ERROR')
    return `broke the call off before its reply was complete (${messageOf(error)}).`;
  if (mayWantCertificate && CAUSES[code] === HUNG_UP)
    return `${HUNG_UP} Does it want a client certificate? ${giveCertificate}`;
  return CAUSES[code] ?? `could not be called: ${messageOf(error)}`;
}

/** @param isAdmitted Whether the server is known to have wanted no other client certificate. */
export function connectionFailure(
  address: string,
  error: unknown,
  tlsOption = 'tls',
  isAdmitted = false,
): ConnectionError {
  const cause = describeConnectionFailure(error, address.startsWith('https:') && !isAdmitted, tlsOption);
  return new ConnectionError(`${address} ${cause}`, { cause: error });
}
