import { inspect } from 'node:util';
import { formatOptionsOf, type Contract, type Operation } from '@rehearsal/contract';
import {
  citedBy,
  invalidReplies,
  noteTestAction,
  problemWith,
  Redactor,
  verifyNone,
  type Message,
  type Trace,
} from '@rehearsal/core';
import type { ContractSource } from '@rehearsal/exchange';
import type { LoadResult, RequestLoadOptions } from '@rehearsal/load';
import { copyValue, DONE, formatValue, UsageError, type Done } from '@rehearsal/support';
import {
  CALL_OPTION_NAMES,
  CLIENT_OPTION_NAMES,
  mergeOptions,
  type CallOptions,
  type ClientOptions,
} from './client-options';
import { prepareFramed } from './framed/prepare-framed';
import { multipleRequest } from './multiple-request';
import type { CompletedCall, PreparedCall } from './prepared-call';
import { Session, type ClientKind } from './session';

/** What `WSClient`, `RSClient` and `GrpcClient` have in common. */
export abstract class Client {
  /** @internal */
  protected readonly session: Session;
  /** @internal */
  protected readonly options: CallOptions;

  /** @internal */
  protected constructor(kind: ClientKind, source: ContractSource | undefined, options: ClientOptions) {
    const checked = mergeOptions(kind.className, {}, options, CLIENT_OPTION_NAMES, kind.checkOptions);
    this.options = checked;
    this.session = new Session(source, kind, checked);
  }

  /** The calls that it made, and their replies. */
  get trace(): Trace {
    return this.session.trace;
  }

  /** The same client with other options. It shares the contract, the connections, the cookies and the trace. */
  with(options: CallOptions): this {
    const copy = Object.create(Object.getPrototypeOf(this) as object) as this;
    const merged = mergeOptions(
      'with()',
      this.options,
      options,
      CALL_OPTION_NAMES,
      this.session.kind.checkOptions,
    );
    this.session.introduce(merged);
    return Object.assign(copy, this, { options: merged });
  }

  /** Loads the contract, if no call has yet. */
  async contract(): Promise<Contract> {
    return await this.session.contract(this.options);
  }

  /** Forgets the trace and the cookies, and hangs up on its streams. */
  reset(): Done {
    this.session.reset();
    return DONE;
  }

  /** Throws if a reply to it broke the contract, unless the test asked for that by an invalid request or a fault. */
  verify(): Done {
    const { from = 'client', to } = this.options;
    const own = this.trace.messages.filter((one) => one.to === from && (to ?? one.from) === one.from);
    const problems = invalidReplies(own, 'the contract').map((problem) =>
      problemWith(citedBy(problem), `${String(citedBy(problem)[0])}\n${String(problem)}`),
    );
    verifyNone('The client', problems);
    return DONE;
  }

  /** Closes its connections. It is optional: idle ones never keep a process alive. */
  close(): Promise<void> {
    return this.session.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** @internal Its options hold credentials, so it prints as its trace alone. */
  toJSON(): { trace: Trace } {
    return { trace: this.trace };
  }

  /** @internal */
  [inspect.custom](): string {
    return `${this.constructor.name} ${inspect(this.toJSON())}`;
  }

  /** @internal Checks and encodes a call, and says where it goes. Of overloaded operations, the first that fits. */
  prepare(contract: Contract, name: string, args: readonly unknown[]): PreparedCall {
    if (typeof name !== 'string') {
      throw new UsageError(`A call starts with the operation's name, not ${formatValue(name)}.`);
    }
    const first = contract.operation(name, { port: this.options.port });
    try {
      return this.prepareFor(contract, first, args);
    } catch (error) {
      for (const overload of contract.variants(name)) {
        if (overload === first || overload.port !== first.port) continue;
        try {
          return this.prepareFor(contract, overload, args);
        } catch {
          // The first overload's error is the one reported.
        }
      }
      throw Redactor.of(args).joining(this.trace.redactor).error(error);
    }
  }

  /** @internal Any reply is a result. */
  async call(name: string, args: readonly unknown[]): Promise<CompletedCall> {
    const loaded = this.session.contract(this.options);
    // The caller may change its data while the contract loads.
    const given = 'wire' in loaded ? args : copyValue(args);
    const contract = 'wire' in loaded ? loaded : await loaded;
    return await this.session.send(this.prepare(contract, name, given), this.options);
  }

  /** @internal Like `request`, but a failure that the service reports is a result, which says what it was. */
  async perform(
    operation: string,
    args: readonly unknown[],
  ): Promise<{ reply: Message; failure: string | undefined }> {
    const completed = await this.call(operation, args);
    return { reply: completed.reply, failure: this.failureOf(completed, operation) };
  }

  /** @internal What the service says went wrong, if anything. Throws if the reply is not of the client's protocol. */
  protected abstract failureOf(completed: CompletedCall, operation: string): string | undefined;

  /** Like `request`, but gives the reply as a message, with its headers and violations. A fault is not thrown. */
  async exchange(operation: string, ...args: unknown[]): Promise<Message> {
    return (await this.call(operation, args)).reply;
  }

  /** Sends requests at a set rate, whether or not earlier ones have been answered, and measures their latencies. */
  async multipleRequest(
    operation: string,
    input: unknown,
    requestsPerSecond: number,
    load: RequestLoadOptions = {},
  ): Promise<LoadResult> {
    const { session, options } = this;
    noteTestAction(this.trace);
    const contract = await this.contract();
    const prepare = (args: readonly unknown[]): PreparedCall => this.prepare(contract, operation, args);
    return await multipleRequest({ session, options, prepare }, input, requestsPerSecond, load);
  }

  // Not a #private, which the copies that with() makes would lack.
  private prepareFor(contract: Contract, operation: Operation, args: readonly unknown[]): PreparedCall {
    const { session, options } = this;
    const { validate, headers } = options;
    const { framed } = operation.wire;
    if (framed) return prepareFramed(session, { contract, operation, framed }, args, options);
    const input = operation.codecs.request.fromArguments(args);
    const endpoint = session.endpoint(contract, operation, options);
    const to = endpoint.origin + endpoint.pathname + endpoint.search;
    // V8 is slow to add keys after a spread.
    const writing = Object.assign(formatOptionsOf(options), { validate, headers, endpoint: to });
    const written = operation.wire.writeRequest(input, writing);
    return { contract, operation, endpoint, request: session.dress(written, endpoint, options) };
  }
}
