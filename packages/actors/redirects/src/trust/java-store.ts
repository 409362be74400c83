import { createHash } from 'node:crypto';
import type Forge from 'node-forge';
import { loadDependency } from '@rehearsal/support';

const JKS = 0xfeedfeed;
const JCEKS = 0xcececece;
const VERSION = 2;
const TRUSTED_CERTIFICATE = 2;

function int(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function text(value: string): Buffer {
  return Buffer.concat([int(value.length).subarray(2), Buffer.from(value)]);
}

const CERTIFICATE_TYPE = text('X.509');

/** A JKS file with no password. Java trusts a certificate in PKCS #12 only by an attribute that node-forge cannot write. */
export function writeJavaStore(certificates: readonly Buffer[]): Buffer {
  const entries = certificates.flatMap((der, index) => [
    ...[int(TRUSTED_CERTIFICATE), text(`trusted-${index}`), Buffer.alloc(8)],
    ...[CERTIFICATE_TYPE, int(der.length), der],
  ]);
  const body = Buffer.concat([int(JKS), int(VERSION), int(certificates.length), ...entries]);
  return Buffer.concat([body, createHash('sha1').update('Mighty Aphrodite').update(body).digest()]);
}

/** The certificates in a JKS or PKCS #12 file, as DER. */
export function readJavaStore(store: Buffer, password: string): Buffer[] {
  if ([JKS, JCEKS].includes(store.readUInt32BE())) {
    const found: Buffer[] = [];
    for (let at = 0; (at = store.indexOf(CERTIFICATE_TYPE, at)) >= 0;) {
      at += CERTIFICATE_TYPE.length + 4;
      found.push(store.subarray(at, (at += store.readUInt32BE(at - 4))));
    }
    return found;
  }
  const { asn1, pkcs12, pki } = loadDependency<typeof Forge>('node-forge');
  const { safeContents } = pkcs12.pkcs12FromAsn1(asn1.fromDer(store.toString('latin1')), password);
  return safeContents
    .flatMap(({ safeBags }) => safeBags)
    .filter(({ type }) => type === pki.oids.certBag)
    .map((bag) =>
      Buffer.from(asn1.toDer(bag.cert ? pki.certificateToAsn1(bag.cert) : bag.asn1).getBytes(), 'latin1'),
    );
}
