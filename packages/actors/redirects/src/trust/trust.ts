import { UsageError, loadOutsideSandbox, messageOf } from '@rehearsal/support';
import { javaProperty, type Program } from '../environment/program';
import { readNamedFile, type RunFiles } from '../environment/run-files';
import { readJavaStore, writeJavaStore } from './java-store';

/** Each takes the place of all that its readers would trust. */
export const BUNDLE_VARIABLES = [
  ...['SSL_CERT_FILE', 'REQUESTS_CA_BUNDLE', 'CURL_CA_BUNDLE'],
  ...['AWS_CA_BUNDLE', 'GRPC_DEFAULT_SSL_ROOTS_FILE_PATH'],
];
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];
const CERTIFICATE = /(?<=-----BEGIN CERTIFICATE-----)[^-]+/g;
const STORE = 'javax.net.ssl.trustStore';
const NO_PROGRAM: Program = { env: {}, command: [] };

/** For a container. None of them holds a secret. */
export interface TrustFiles {
  /** The run's CA alone, as PEM. */
  readonly ca: string;
  /** The run's CA and this system's, as PEM. */
  readonly bundle: string;
  /** The same, as JKS with no password. */
  readonly javaStore: string;
}

function usualBundle(): string {
  for (const file of SYSTEM_BUNDLES) {
    const bundle = readNamedFile(NO_PROGRAM, file);
    if (bundle) return bundle.toString();
  }
  return loadOutsideSandbox<typeof import('node:tls')>('node:tls').rootCertificates.join('\n');
}

function certificatesIn(pem: string): Buffer[] {
  return (pem.match(CERTIFICATE) ?? []).map((base64) => Buffer.from(base64, 'base64'));
}

/** Has a program trust the run's CA, besides all that it trusted. */
export class Trust {
  readonly #usual = usualBundle();

  constructor(
    private readonly ca: string,
    private readonly runFiles: RunFiles,
  ) {}

  get files(): TrustFiles {
    return {
      ca: this.#fileWith(''),
      bundle: this.#fileWith(this.#usual),
      javaStore: this.#storeFor(NO_PROGRAM),
    };
  }

  /** As PEM. */
  bundleFor(program: Program): string {
    return `${this.ca}\n${this.#named(program, 'SSL_CERT_FILE') ?? this.#usual}`;
  }

  variablesFor(program: Program): Record<string, string> {
    const general = this.#named(program, 'SSL_CERT_FILE') ?? this.#usual;
    // Python's requests falls back on curl's variable.
    const bundleOf = (name: string): string =>
      this.#named(program, name) ??
      (name === 'REQUESTS_CA_BUNDLE' ? this.#named(program, 'CURL_CA_BUNDLE') : undefined) ??
      general;
    return {
      NODE_EXTRA_CA_CERTS: this.#fileWith(this.#named(program, 'NODE_EXTRA_CA_CERTS') ?? ''),
      ...Object.fromEntries(BUNDLE_VARIABLES.map((name) => [name, this.#fileWith(bundleOf(name))])),
    };
  }

  javaPropertiesFor(program: Program): Record<string, string> {
    return { [STORE]: this.#storeFor(program), [`${STORE}Type`]: 'JKS', [`${STORE}Password`]: '' };
  }

  #named(program: Program, variable: string): string | undefined {
    return readNamedFile(program, program.env[variable])?.toString();
  }

  #fileWith(others: string): string {
    return this.runFiles.write('trusted.pem', `${this.ca}\n${others}`);
  }

  #storeFor(program: Program): string {
    const file = javaProperty(program, STORE);
    const own = readNamedFile(program, file);
    let others: Buffer[];
    try {
      const password = javaProperty(program, `${STORE}Password`) ?? '';
      others = own ? readJavaStore(own, password) : certificatesIn(this.#usual);
    } catch (error) {
      throw new UsageError(`The run's CA cannot be added to the trust store ${file}: ${messageOf(error)}`, {
        cause: error,
      });
    }
    return this.runFiles.write('trusted.jks', writeJavaStore([...certificatesIn(this.ca), ...others]));
  }
}
