import { createPrivateKey, X509Certificate, type KeyObject } from 'node:crypto';
import type { WsSecurity } from '@rehearsal/contract';
import { checkOptionNames, clock, loadOutsideSandbox, messageOf, UsageError } from '@rehearsal/support';
import { isXmlText } from '@rehearsal/xml';

const OASIS = 'http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity';
const NAMESPACES = `xmlns:wsse="${OASIS}-secext-1.0.xsd" xmlns:wsu="${OASIS}-utility-1.0.xsd"`;
const EXCLUSIVE_C14N = 'http://www.w3.org/2001/10/xml-exc-c14n#';
/** What the `soap` package gives the timestamps that it writes. */
const LIFETIME = 600_000;

type Signature = NonNullable<WsSecurity['signature']>;

// It reads the time, which must be the real one under fake timers.
function soap(): typeof import('soap') {
  return loadOutsideSandbox('soap');
}

function timestamp(): string {
  const now = Math.floor(clock.now());
  const at = (offset: number): string => new Date(now + offset).toISOString();
  return `<wsu:Timestamp wsu:Id="timestamp"><wsu:Created>${at(0)}</wsu:Created><wsu:Expires>${at(LIFETIME)}</wsu:Expires></wsu:Timestamp>`;
}

function usernameToken(token: NonNullable<WsSecurity['usernameToken']>): string {
  checkOptionNames('security.usernameToken', token, ['username', 'password', 'digest']);
  const { username, password, digest = false } = token;
  for (const [name, text] of Object.entries({ username, password })) {
    // The package would write a CDATA section as markup.
    if (typeof text !== 'string' || !isXmlText(text) || text.startsWith('<![CDATA[')) {
      throw new UsageError(
        `security.usernameToken.${name} must be a string, without control characters or a CDATA section.`,
      );
    }
  }
  const options = {
    passwordType: digest ? 'PasswordDigest' : 'PasswordText',
    hasTimeStamp: false,
    hasTokenCreated: digest,
  };
  const header = new (soap().WSSecurity)(username, password, options).toXML();
  const content = header.slice(header.indexOf('>') + 1, header.lastIndexOf('</'));
  // Its id holds a time, whose colons an xs:ID may not have.
  return content.replace(/wsu:Id="[^"]*"/, 'wsu:Id="username"');
}

/** The `wsse:Security` block, to which `signed` adds the certificate, a timestamp and the signature. */
export function securityHeader(security: WsSecurity): string {
  checkOptionNames('security', security, ['usernameToken', 'timestamp', 'signature']);
  const content =
    (security.timestamp && !security.signature ? timestamp() : '') +
    (security.usernameToken ? usernameToken(security.usernameToken) : '');
  if (content === '' && !security.signature) return '';
  return `<wsse:Security ${NAMESPACES} soap:mustUnderstand="1">${content}</wsse:Security>`;
}

function readPem<Value>(name: string, remedy: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw new UsageError(`security.signature.${name} cannot be read (${messageOf(error)}). ${remedy}`, {
      cause: error,
    });
  }
}

function readKeyPair({ key, cert, passphrase }: Signature): { key: KeyObject; cert: X509Certificate } {
  const pair = {
    key: readPem('key', 'Give the PEM text of a private key, and its passphrase if it has one.', () =>
      createPrivateKey({ key, passphrase }),
    ),
    cert: readPem('cert', 'Give the PEM text of a certificate.', () => new X509Certificate(cert)),
  };
  if (pair.key.asymmetricKeyType !== 'rsa')
    throw new UsageError('security.signature.key must be an RSA key.');
  if (!pair.cert.checkPrivateKey(pair.key))
    throw new UsageError('security.signature.key is not the key of security.signature.cert.');
  return pair;
}

/** Signs the body and a timestamp with RSA-SHA256. */
export function signed(envelope: string, signature: Signature): string {
  checkOptionNames('security.signature', signature, ['key', 'cert', 'passphrase']);
  const { key, cert } = readKeyPair(signature);
  const signer = new (soap().WSSecurityCert)(
    key.export({ type: 'pkcs8', format: 'pem' }),
    cert.toString(),
    '',
    {
      signatureTransformations: [EXCLUSIVE_C14N],
      signerOptions: { idMode: 'wssecurity' },
    },
  );
  return signer.postProcess(envelope, 'soap');
}
