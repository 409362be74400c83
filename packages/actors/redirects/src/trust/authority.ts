import { generateKeyPair, randomBytes } from 'node:crypto';
import { isIP } from 'node:net';
import { promisify } from 'node:util';
import type Forge from 'node-forge';
import { loadDependency } from '@rehearsal/support';

const DAY = 86_400_000;

export interface RunCertificates {
  /** The CA's certificate, as PEM. */
  readonly ca: string;
  /** For serving all the hosts. */
  readonly tls: { readonly key: string; readonly cert: string };
}

/** node-forge signs only with RSA, and would take seconds to make a key. */
function makeKeys(): Promise<{ publicKey: string; privateKey: string }> {
  return promisify(generateKeyPair)('rsa', {
    modulusLength: 2048,
    publicKeyEncoding: { type: 'spki', format: 'pem' },
    privateKeyEncoding: { type: 'pkcs1', format: 'pem' },
  });
}

/** Makes a CA that signs one certificate. Its key is then let go, so it can never vouch for another host. */
export async function certify(hosts: readonly string[]): Promise<RunCertificates> {
  const making = Promise.all([makeKeys(), makeKeys()]);
  const { pki, md } = loadDependency<typeof Forge>('node-forge');
  const [caKeys, keys] = await making;
  const caName = `Rehearsal CA ${randomBytes(6).toString('hex')}`;
  const issue = (name: string, publicKey: string, extensions: object[]): Forge.pki.Certificate => {
    const certificate = pki.createCertificate();
    certificate.publicKey = pki.publicKeyFromPem(publicKey);
    certificate.serialNumber = `01${randomBytes(15).toString('hex')}`;
    certificate.validity.notBefore = new Date(Date.now() - DAY);
    certificate.validity.notAfter = new Date(Date.now() + 30 * DAY);
    certificate.setSubject([{ name: 'commonName', value: name }]);
    certificate.setIssuer([{ name: 'commonName', value: caName }]);
    certificate.setExtensions([{ name: 'subjectKeyIdentifier' }, ...extensions]);
    certificate.sign(pki.privateKeyFromPem(caKeys.privateKey), md.sha256.create());
    return certificate;
  };
  const ca = issue(caName, caKeys.publicKey, [
    { name: 'basicConstraints', critical: true, cA: true, pathLenConstraint: 0 },
    { name: 'keyUsage', critical: true, keyCertSign: true, cRLSign: true },
  ]);
  const altNames = hosts.map((host) => (isIP(host) ? { type: 7, ip: host } : { type: 2, value: host }));
  const leaf = issue('Rehearsal', keys.publicKey, [
    { name: 'basicConstraints', critical: true, cA: false },
    { name: 'keyUsage', critical: true, digitalSignature: true, keyEncipherment: true },
    { name: 'extKeyUsage', serverAuth: true },
    { name: 'authorityKeyIdentifier', keyIdentifier: ca.generateSubjectKeyIdentifier().getBytes() },
    { name: 'subjectAltName', altNames },
  ]);
  return { ca: pki.certificateToPem(ca), tls: { key: keys.privateKey, cert: pki.certificateToPem(leaf) } };
}
