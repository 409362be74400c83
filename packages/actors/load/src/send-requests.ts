import type { ReplyCheck } from '@rehearsal/contract';
import { Redactor } from '@rehearsal/core';
import {
  grpcTimeoutHeader,
  isGrpc,
  targetAt,
  type ConnectionOptions,
  type WireRequest,
} from '@rehearsal/http';
import { checkChoice, checkCount, checkOptionNames, replaceFile, UsageError } from '@rehearsal/support';
import { doorFor, untilListening } from './before-load';
import type { RequestWork } from './generator/load-job';
import { k6Script } from './k6/k6-script';
import { planLoad, type LoadPlanOptions } from './load-options';
import type { LoadEntry, LoadResult } from './load-result';
import { runLoad } from './run-load';

export interface RequestLoadOptions extends LoadPlanOptions {
  /** The input is a list of inputs, which are sent in turn. */
  readonly cycle?: boolean | undefined;
  /** The HTTP statuses that are a success. Default: 200 to 299, and 304. A SOAP fault never is. */
  readonly okStatuses?: readonly number[] | undefined;
  /** Default: `'built-in'`. */
  readonly engine?: 'built-in' | 'k6' | undefined;
  readonly k6?:
    | {
        /** Default: `k6`, from the PATH. */
        readonly command?: string | undefined;
        /** Where to save the script, whichever engine runs. */
        readonly saveScript?: string | undefined;
      }
    | undefined;
}

/** @internal What a client knows about one operation. */
export interface LoadTarget {
  readonly endpoint: URL;
  readonly requests: readonly WireRequest[];
  readonly replyCheck: ReplyCheck | undefined;
  readonly connection: ConnectionOptions;
  readonly entry?: LoadEntry | undefined;
}

/** @internal The inputs that `multipleRequest` was given. */
export function inputsOf(input: unknown, options: RequestLoadOptions): readonly unknown[] {
  if (typeof options !== 'object' || options === null) {
    throw new UsageError(
      'multipleRequest takes an operation, one input, a rate and options. Give several fields as one object.',
    );
  }
  if (!options.cycle) return [input];
  if (Array.isArray(input) && input.length > 0) return input;
  throw new UsageError('With cycle, the input of multipleRequest must be a list of one or more inputs.');
}

function checkForGrpc({ okStatuses, engine, k6 }: RequestLoadOptions): void {
  if (okStatuses !== undefined)
    throw new UsageError("okStatuses are HTTP's. A gRPC call is a success if its status is OK.");
  if (engine === 'k6' || k6?.saveScript !== undefined)
    throw new UsageError(
      'The k6 script is for HTTP, and cannot send gRPC. Leave out engine and k6 to use the built-in generator.',
    );
}

/** @internal */
export async function sendRequests(
  target: LoadTarget,
  rate: number,
  options: RequestLoadOptions,
): Promise<LoadResult> {
  const plan = planLoad('multipleRequest', rate, options, ['cycle', 'okStatuses', 'engine', 'k6']);
  const engine = checkChoice('engine', options.engine ?? 'built-in', ['built-in', 'k6']);
  checkOptionNames('k6', options.k6 ?? {}, ['command', 'saveScript']);
  const { command = 'k6', saveScript } = options.k6 ?? {};
  const { endpoint, replyCheck, connection, entry } = target;
  const isRpc = target.requests.some(({ headers }) => isGrpc(headers));
  if (isRpc) checkForGrpc(options);
  const deadline = isRpc && plan.timeout !== Infinity && { 'grpc-timeout': grpcTimeoutHeader(plan.timeout) };
  const work: RequestWork = {
    kind: 'requests',
    origin: doorFor(entry, endpoint.origin),
    requests: target.requests.map(({ method, url, headers, body }) => ({
      method,
      path: targetAt(endpoint, url),
      headers: { ...deadline, ...headers },
      // Copied, or the whole pool that a small Buffer is cut from would be sent to the worker.
      body: new Uint8Array(body),
    })),
    replyCheck,
    okStatuses:
      options.okStatuses &&
      [options.okStatuses].flat().map((status) => checkCount('Each of okStatuses', status, 100)),
    connection,
  };
  await untilListening(entry);
  if (engine === 'built-in' && saveScript === undefined)
    return runLoad({ plan, work }, options.signal, entry);
  const redactor = entry?.trace.redactor ?? new Redactor();
  const { script, env } = k6Script(work, plan, redactor);
  if (saveScript !== undefined)
    await replaceFile(saveScript, k6Script(work, plan, redactor, true).script, { modeIfNew: 0o600 });
  return runLoad(
    { plan, work: engine === 'k6' ? { kind: 'k6', command, script, env } : work },
    options.signal,
    entry,
  );
}
