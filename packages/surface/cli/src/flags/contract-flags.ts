import { existsSync } from 'node:fs';
import type { Contract, ContractOptions } from '@rehearsal/contract';
import { loadContract } from '@rehearsal/exchange';
import type { Auth, ClientTls } from '@rehearsal/http';
import { UsageError } from '@rehearsal/support';
import { asBadInput } from '../as-bad-input';
import type { Flags, FlagValues } from '../command';
import { mappingOf, readFlagFile, readKeyPair, splitPair } from './flag-values';

export const IMPORT_PATH_FLAG = {
  'import-path': {
    type: 'string',
    short: 'I',
    multiple: true,
    value: 'FOLDER',
    help: "A root folder of a .proto file's imports",
    knownAs: 'importPaths',
  },
} as const satisfies Flags;

/** For every command that reads a contract. */
export const CONTRACT_FLAGS = {
  user: {
    type: 'string',
    short: 'u',
    value: 'NAME:PASSWORD',
    help: 'Basic authentication',
    knownAs: 'the auth option',
  },
  bearer: { type: 'string', value: 'TOKEN', help: 'Bearer authentication', knownAs: 'the auth option' },
  header: {
    type: 'string',
    short: 'H',
    multiple: true,
    value: "'NAME: VALUE'",
    help: 'An HTTP header to send',
  },
  ca: {
    type: 'string',
    value: 'FILE',
    help: "Trust this authority instead of the system's",
    knownAs: 'tls.ca',
  },
  cert: { type: 'string', value: 'FILE', help: 'A client certificate to show', knownAs: 'tls.cert' },
  key: { type: 'string', value: 'FILE', help: 'The key of --cert' },
  insecure: { type: 'boolean', help: "Accept any server's certificate" },
  timeout: { type: 'number', value: 'MS', help: 'For each request (default: 30000)' },
  'allow-imports-from': {
    type: 'string',
    multiple: true,
    value: 'ORIGIN',
    help: 'Let the contract import from there',
    knownAs: 'allowImportsFrom',
  },
  'import-map': {
    type: 'string',
    multiple: true,
    value: 'URL=FILE',
    help: 'Read an import from elsewhere',
    knownAs: 'importMap',
  },
  ...IMPORT_PATH_FLAG,
  'max-body-bytes': {
    type: 'integer',
    value: 'N',
    help: 'Largest message or document (default: 32 MiB)',
    knownAs: 'limits.maxBodyBytes',
  },
  'max-depth': {
    type: 'integer',
    value: 'N',
    help: 'Deepest nesting (default: 256)',
    knownAs: 'limits.maxDepth',
  },
  'max-imports': {
    type: 'integer',
    value: 'N',
    help: 'Most imported documents (default: 500)',
    knownAs: 'limits.maxImports',
  },
} as const satisfies Flags;

/** For a command that calls a service itself. */
export const CALLER_FLAGS = {
  http2: { type: 'boolean', help: 'Call in HTTP/2, also without TLS', knownAs: 'http2: true' },
  ...CONTRACT_FLAGS,
} as const satisfies Flags;

type Values = FlagValues<typeof CALLER_FLAGS>;

function authOf({ user, bearer }: Values): Auth | undefined {
  if (user === undefined) return bearer === undefined ? undefined : { bearer };
  if (bearer !== undefined) throw new UsageError('Give --user or --bearer, not both.');
  const [username, password] = splitPair(user, ':', '--user NAME:PASSWORD');
  return { username, password };
}

function headersOf({ header = [] }: Values): Record<string, string> {
  const headers = new Map<string, string>();
  for (const text of header) {
    const [given, value] = splitPair(text, ':', "--header 'NAME: VALUE'");
    const name = given.trim().toLowerCase();
    const earlier = headers.has(name) ? `${headers.get(name)}${name === 'cookie' ? ';' : ','} ` : '';
    headers.set(name, earlier + value.trim());
  }
  return Object.fromEntries(headers);
}

function tlsOf({ ca, cert, key, insecure }: Values): ClientTls | undefined {
  if ((ca ?? cert ?? key ?? insecure) === undefined) return undefined;
  return { ca: readFlagFile('--ca', ca), ...readKeyPair('--', cert, key), rejectUnauthorized: !insecure };
}

export function loadOptionsOf(flags: Values): ContractOptions {
  return {
    auth: authOf(flags),
    headers: headersOf(flags),
    tls: tlsOf(flags),
    ...(flags.http2 && { http2: true }),
    timeout: flags.timeout,
    allowImportsFrom: flags['allow-imports-from'],
    importMap: mappingOf('--import-map URL=FILE', flags['import-map']),
    importPaths: flags['import-path'],
    limits: {
      maxBodyBytes: flags['max-body-bytes'],
      maxDepth: flags['max-depth'],
      maxImports: flags['max-imports'],
    },
  };
}

/** Other tools take a server as `host:port`, which here would be looked for as a file. */
export function refuseBareAddress(source: string): void {
  if (/^([\w.-]+|\[[\da-f:]+\]):\d+$/i.test(source) && !existsSync(source))
    throw new UsageError(`An address is a URL. Write http://${source}, or https://${source} for TLS.`);
}

export async function contractFrom(source: string, flags: Values): Promise<Contract> {
  refuseBareAddress(source);
  return await asBadInput(loadContract(source, loadOptionsOf(flags)));
}
