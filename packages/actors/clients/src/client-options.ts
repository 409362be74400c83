import {
  checkContractOptions,
  FORMAT_OPTION_NAMES,
  type ContractOptions,
  type FormatOptions,
} from '@rehearsal/contract';
import type { Headers, Trace } from '@rehearsal/core';
import {
  authHeaders,
  checkCompression,
  checkHeaders,
  parseHttpUrl,
  type Auth,
  type Compression,
} from '@rehearsal/http';
import { checkOptionNames, UsageError } from '@rehearsal/support';

/** What `with()` can change for some calls. */
export interface CallOptions extends FormatOptions {
  /** Where to call. `'contract'` allows the contract's own address, wherever it is. */
  readonly endpoint?: string | undefined;
  /** The WSDL port or binding. Default: the first that has the operation. */
  readonly port?: string | undefined;
  /** For the whole call; fetching the contract has as long again. Default: 30,000 ms. */
  readonly timeout?: number | undefined;
  readonly signal?: AbortSignal | undefined;
  /** HTTP headers. Those of `with()` are added to the client's. */
  readonly headers?: Headers | undefined;
  readonly auth?: Auth | undefined;
  /** Compresses requests. Replies are always decompressed. */
  readonly compress?: Compression | undefined;
  /** `false` sends what breaks the contract, on purpose. */
  readonly validate?: boolean | undefined;
  /** The caller's role in the trace. Default: `client`. */
  readonly from?: string | undefined;
  /** The service's role in the trace. Default: the name in its contract. */
  readonly to?: string | undefined;
}

export interface ClientOptions extends CallOptions, ContractOptions {
  /** `false` forgets the cookies that the service sets. */
  readonly cookies?: boolean | undefined;
  /** Where to record. Default: a trace of the client's own. */
  readonly trace?: Trace | undefined;
}

export const CALL_OPTION_NAMES = [
  ...(['endpoint', 'port', 'timeout', 'signal', 'headers', 'auth', 'compress', 'validate'] as const),
  ...(['from', 'to'] as const),
  ...FORMAT_OPTION_NAMES,
] satisfies (keyof CallOptions)[];

export const CLIENT_OPTION_NAMES = [
  ...CALL_OPTION_NAMES,
  ...([
    'tls',
    'http2',
    'limits',
    'allowImportsFrom',
    'importMap',
    'importPaths',
    'cookies',
    'trace',
  ] as const),
] satisfies (keyof ClientOptions)[];

/** Those of `options` that `with()` takes. */
export function callOptionsOf(options: ClientOptions): CallOptions {
  return Object.fromEntries(
    CALL_OPTION_NAMES.filter((name) => options[name] !== undefined).map((name) => [name, options[name]]),
  );
}

/** `options` over `base`, checked. */
export function mergeOptions<Options extends CallOptions>(
  owner: string,
  base: CallOptions,
  options: Options,
  known: readonly string[],
  checkOwn?: (options: ClientOptions) => void,
): Options {
  if (typeof options !== 'object' || options === null) {
    throw new UsageError(`${owner} takes its options as an object, such as { endpoint: 'http://...' }.`);
  }
  checkOptionNames(owner, options, known);
  checkOwn?.(options);
  const { endpoint, compress, port, auth, headers = {} } = options;
  if (endpoint !== undefined && endpoint !== 'contract') parseHttpUrl(endpoint, 'endpoint');
  checkContractOptions(options);
  checkCompression(compress);
  if (port !== undefined && typeof port !== 'string') {
    throw new UsageError("port is the name of one of the WSDL's ports. A TCP port goes in the endpoint URL.");
  }
  const inherited = { ...base.headers };
  if (base.auth && 'auth' in options) delete inherited.authorization;
  return {
    ...base,
    ...options,
    headers: { ...inherited, ...checkHeaders(authHeaders(auth)), ...checkHeaders(headers) },
  };
}
