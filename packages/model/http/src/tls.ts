import { checkOptionNames, UsageError } from '@rehearsal/support';

/** TLS for a connection that we open. Certificates and keys are PEM text or bytes. */
export interface ClientTls {
  /** The authorities to trust instead of the system's. */
  readonly ca?: string | Buffer | (string | Buffer)[] | undefined;
  /** Our own certificate, for servers that ask for one. */
  readonly cert?: string | Buffer | undefined;
  readonly key?: string | Buffer | undefined;
  readonly pfx?: Buffer | undefined;
  readonly passphrase?: string | undefined;
  readonly servername?: string | undefined;
  /** `false` accepts any certificate. */
  readonly rejectUnauthorized?: boolean | undefined;
}

/** TLS for a server of ours. With `ca`, callers must show a certificate that it signed. */
export type ServerTls = Omit<ClientTls, 'servername' | 'rejectUnauthorized'>;

const SERVER_OPTIONS = ['ca', 'cert', 'key', 'pfx', 'passphrase'];

/** Node ignores an authority that is not PEM, and then the handshake fails for no visible reason. */
function checkPem<Tls extends ServerTls>(tls: Tls): Tls {
  for (const name of ['ca', 'cert', 'key'] as const) {
    if ([tls[name] ?? []].flat().some((pem) => !String(pem).includes('-----BEGIN')))
      throw new UsageError(
        `tls.${name} must be the PEM text itself, as readFileSync gives it, and not a path.`,
      );
  }
  return tls;
}

export function checkClientTls(tls: ClientTls): ClientTls {
  checkOptionNames('tls', tls, [...SERVER_OPTIONS, 'servername', 'rejectUnauthorized']);
  return checkPem(tls);
}

export function checkServerTls(tls: ServerTls): ServerTls {
  checkOptionNames('tls', tls, SERVER_OPTIONS);
  return checkPem(tls);
}
