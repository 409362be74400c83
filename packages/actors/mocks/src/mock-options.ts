import { Broker } from '@rehearsal/brokers';
import type { ContractOptions } from '@rehearsal/contract';
import { Trace } from '@rehearsal/core';
import { parseHttpUrl, type ConnectionOptions, type ServerTls } from '@rehearsal/http';
import { checkOptionNames, formatValue, suggest, UsageError } from '@rehearsal/support';
import { checkPort, type ListenOptions } from '@rehearsal/transport';
import { checkCorsOrigins } from './cors';

/** What a mock does with a request that no stub takes. */
export type Fallback =
  /** Answers with a fault that names the nearest stub; `verify()` reports it. */
  | 'fail'
  /** Answers with sampled data. Stubs' replies may then be partial. */
  | 'sample'
  /** Passes it on to the real service at this URL. */
  | ({ readonly passTo: string } & ConnectionOptions)
  /** Answers as in a trace or a trace file. The fields in `ignore` may differ from the recorded ones. */
  | { readonly replay: Trace | string; readonly ignore?: readonly string[] | undefined };

export interface MockOptions
  extends ListenOptions, Pick<ContractOptions, 'limits' | 'allowImportsFrom' | 'importMap' | 'importPaths'> {
  /** Default: `fail`. */
  readonly fallback?: Fallback | undefined;
  /**
   * For a request that breaks the contract. `report` (the default): stubs answer it, and `verify()` fails.
   * `refuse`: it gets a fault too. `allow`: only the message keeps its violations.
   */
  readonly invalidRequests?: 'report' | 'refuse' | 'allow' | undefined;
  /** The path of its `url`. Default: `/<name>`. */
  readonly path?: string | undefined;
  /** The origins whose pages a browser lets call it, with credentials. `true` means any. Default: those on loopback. */
  readonly cors?: boolean | readonly string[] | undefined;
  /** Serves HTTPS. */
  readonly tls?: ServerTls | undefined;
  /** Where to record. Default: a trace of its own. */
  readonly trace?: Trace | undefined;
  /** Where its stubs' `andPublish` goes. */
  readonly broker?: Broker | undefined;
}

const OPTION_NAMES = [
  ...(['fallback', 'invalidRequests', 'path', 'tls', 'trace', 'port', 'host', 'advertisedHost'] as const),
  ...(['limits', 'allowImportsFrom', 'importMap', 'importPaths', 'broker', 'cors'] as const),
] satisfies (keyof MockOptions)[];

function checkFallback(fallback: Fallback): void {
  if (fallback === 'fail' || fallback === 'sample') return;
  const isObject = typeof fallback === 'object' && fallback !== null;
  if (isObject && 'replay' in fallback) {
    const { replay } = fallback;
    if (typeof replay !== 'string' && !(replay instanceof Trace))
      throw new UsageError(
        `fallback.replay is a Trace or the path of a trace file, not ${formatValue(replay)}.`,
      );
    return checkOptionNames('fallback', fallback, ['replay', 'ignore']);
  }
  if (!isObject || !('passTo' in fallback)) {
    const forms = "'fail', 'sample', { passTo: url } or { replay: trace }";
    throw new UsageError(`fallback is ${forms}, not ${formatValue(fallback)}.`);
  }
  checkOptionNames('fallback', fallback, ['passTo', 'tls', 'http2']);
  parseHttpUrl(fallback.passTo, 'fallback.passTo');
}

export function checkQueue(demand: string, name: string): string {
  if (typeof name === 'string' && name !== '') return name;
  throw new UsageError(`${demand} the name of a queue, not ${formatValue(name)}.`);
}

export function checkBroker(broker: unknown): Broker {
  if (broker instanceof Broker) return broker;
  const given = typeof broker === 'string' ? 'its URL' : formatValue(broker);
  throw new UsageError(`A mock's broker is a Broker, not ${given}.`);
}

export function checkInvalidRequests({
  invalidRequests = 'report',
}: Pick<MockOptions, 'invalidRequests'>): void {
  const choices = ['report', 'refuse', 'allow'];
  if (choices.includes(invalidRequests)) return;
  throw new UsageError(
    `invalidRequests cannot be "${invalidRequests}". ${suggest(invalidRequests, choices)}`,
  );
}

export function checkMockOptions(options: MockOptions): MockOptions {
  checkOptionNames('A mock', options, OPTION_NAMES);
  const { fallback = 'fail', path = '/', port = 0 } = options;
  checkFallback(fallback);
  checkPort(port);
  checkCorsOrigins(options.cors ?? true);
  if (options.broker !== undefined) checkBroker(options.broker);
  checkInvalidRequests(options);
  if (!/^\/[^\s?#]*$/.test(path)) {
    throw new UsageError(
      `A mock's path starts with "/" and has no query or space, unlike ${formatValue(path)}.`,
    );
  }
  return options;
}
