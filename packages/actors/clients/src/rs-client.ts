import type { ContractTypes, Untyped } from '@rehearsal/contract';
import { plainHttpContract } from '@rehearsal/contracts';
import { citing, Item, Service, type Headers } from '@rehearsal/core';
import { checkContractSource, isContract, wholeBodyOf, type ContractSource } from '@rehearsal/exchange';
import { checkOptionNames, formatValue, isPlainObject, UsageError } from '@rehearsal/support';
import { Client } from './client';
import type { ClientOptions } from './client-options';
import { fromService } from './from-service';
import type { CompletedCall } from './prepared-call';
import type { ClientKind } from './session';
import { unreadableBody } from './unreadable-body';

const KIND: ClientKind = { className: 'RSClient', protocol: 'rest', takesEvents: true };

/** A REST reply. An error status is a result too. */
export interface RestResult<Body = unknown> {
  readonly status: number;
  readonly headers: Headers;
  /**
   * Its `value` is undefined when the reply had no body, or is an event stream of no stated length. Reading it throws
   * `ProtocolError` if the bytes do not fit their encoding.
   */
  readonly body: Item<Body>;
}

export interface PlainRequestOptions {
  readonly query?: Readonly<Record<string, unknown>> | undefined;
  readonly headers?: Headers | undefined;
}

type Source = ContractSource | Service | ClientOptions | undefined;

function sortArguments(source: Source, options: ClientOptions): [ContractSource | undefined, ClientOptions] {
  if (source instanceof Service) return [source.contract, fromService(source, options)];
  if (source === undefined) return [undefined, options];
  if (!isContract(source) && isPlainObject(source)) return [undefined, source];
  return [checkContractSource('RSClient', source as ContractSource), options];
}

function resultOf({ reply, reading }: CompletedCall): RestResult {
  if (reading.limitError) throw citing(reading.limitError, reply);
  const { status = 0, headers } = reply;
  // A caller gets what the contract's types say, which for a CloudEvent is its envelope.
  const body = wholeBodyOf(reading)?.bodyOf(reply);
  if (body) return { status, headers, body };
  if (reading.problem !== undefined) return { status, headers, body: unreadableBody(reply, reading.problem) };
  return { status, headers, body: Item.fromValue(undefined).bodyOf(reply) };
}

/** Calls a REST service, by the operations of its OpenAPI document or by method and path. */
export class RSClient<Types extends ContractTypes<Types> = Untyped> extends Client {
  /** With no contract, `options.endpoint` says where to call. */
  constructor(options: ClientOptions);
  constructor(openapi: ContractSource | Service | undefined, options?: ClientOptions);
  constructor(source: Source, options: ClientOptions = {}) {
    const [contract, sorted] = sortArguments(source, options);
    super(KIND, contract, sorted);
  }

  /** Calls an operation with `{ path, query, headers, body }`. */
  async request<Name extends keyof Types & string>(
    operation: Name,
    ...[input]: Record<string, never> extends Types[Name]['request']
      ? [input?: Types[Name]['request']]
      : [input: Types[Name]['request']]
  ): Promise<RestResult<Types[Name]['response']>> {
    this.checkEndpoint();
    return resultOf(await this.call(operation, input === undefined ? [] : [input]));
  }

  get(path: string, options?: PlainRequestOptions): Promise<RestResult> {
    return this.send('GET', path, undefined, options);
  }

  delete(path: string, options?: PlainRequestOptions): Promise<RestResult> {
    return this.send('DELETE', path, undefined, options);
  }

  /** An object is sent as JSON, unless a `content-type` header says otherwise. */
  post(path: string, body?: unknown, options?: PlainRequestOptions): Promise<RestResult> {
    return this.send('POST', path, body, options);
  }

  put(path: string, body?: unknown, options?: PlainRequestOptions): Promise<RestResult> {
    return this.send('PUT', path, body, options);
  }

  patch(path: string, body?: unknown, options?: PlainRequestOptions): Promise<RestResult> {
    return this.send('PATCH', path, body, options);
  }

  /** @internal */
  protected failureOf(completed: CompletedCall, operation: string): string | undefined {
    const { status } = resultOf(completed);
    return completed.reply.failed ? `${operation} answered HTTP ${status}.` : undefined;
  }

  private checkEndpoint(): void {
    if (this.session.hasContract || this.options.endpoint !== undefined) return;
    throw new UsageError(
      "An RSClient with no contract needs an address: new RSClient({ endpoint: 'http://...' }).",
    );
  }

  private async send(
    method: string,
    path: string,
    body: unknown,
    extra: PlainRequestOptions = {},
  ): Promise<RestResult> {
    const { session, options } = this;
    checkOptionNames(`${method.toLowerCase()}()`, extra, ['query', 'headers']);
    if (typeof path !== 'string' || /^[a-z][\w+.-]*:\/\//i.test(path)) {
      throw new UsageError(
        `Give a path below the client's endpoint, such as "/pets", not ${formatValue(path)}.`,
      );
    }
    this.checkEndpoint();
    const contract = await session.contract(options);
    const endpoint = session.endpoint(contract, contract.operations[0], options);
    const { wire } = plainHttpContract(session.limits).operation(`${method} /`);
    const written = wire.writeRequest({ ...extra, body }, { headers: options.headers });
    const given = path.replace(/[^!-~]|#/gu, encodeURIComponent).replace(/^(?=[^/?])/, '/');
    const query = written.url.split('?')[1];
    const url = query ? `${given}${given.includes('?') ? '&' : '?'}${query}` : given;
    const request = session.dress({ ...written, url }, endpoint, options);
    return resultOf(await session.send({ contract, operation: undefined, endpoint, request }, options));
  }
}
