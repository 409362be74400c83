import type { Client } from '@rehearsal/clients';
import type { Operation } from '@rehearsal/contract';
import type { Message } from '@rehearsal/core';
import type { Execution } from '../execution';
import { Expectation, HOLDS, violated, type Finding } from '../expectation';
import { Relation } from '../relation';
import type { SourceInputs } from '../relation-definition';
import { isSuccess, replyProblem } from './reply-problem';
import { StreamWatch } from './stream-watch';

/** Makes the tests that send requests to one operation and judge each reply, and remembers how the requests fared. */
export class OperationTests {
  /** The latest request that was carried out. */
  accepted: { readonly request: unknown; readonly reply: Message } | undefined;
  /** The replies that were right, and yet showed nothing done. */
  readonly refusals: Message[] = [];
  readonly #watch: StreamWatch | undefined;

  /** @param reset Called before each request. */
  constructor(
    private readonly client: Client,
    readonly operation: Operation,
    private readonly reset?: (client: Client) => unknown,
  ) {
    if (operation.wire.framed?.streams.response) this.#watch = new StreamWatch(client, operation);
  }

  /** Valid requests with boundary values. The plausible sample goes last, since a failure of it could not be shrunk. */
  fromContract(seed: number): Relation[] {
    const { operation } = this;
    const sample = (offset: number): unknown => operation.sample('request', { seed: seed + offset });
    const plausible = operation.wire.framed?.streams.request ? [0, 1, 2].map(sample) : sample(0);
    return [this.of('answers generated requests', operation), this.of('answers a sample', [plausible])];
  }

  /** @param mustRefuse Undefined if a reply and a declared fault are both right. */
  of(title: string, source: SourceInputs<unknown>, mustRefuse?: boolean): Relation {
    const { client, operation } = this;
    return new Relation({
      name: `${operation.name} ${title}`,
      source,
      secrets: client.trace.redactor.paths,
      prepare: () => this.reset?.(client),
      run: (request) => this.#watch?.call(request) ?? client.exchange(operation.name, request),
      expect: Expectation.ofEach('a valid reply', (execution) => this.#judge(execution, mustRefuse)),
    });
  }

  #judge({ input: request, output }: Execution, mustRefuse: boolean | undefined): Finding {
    const reply = output as Message;
    const problem = replyProblem(reply, this.operation);
    if (problem !== undefined) return violated(problem);
    if (isSuccess(reply)) this.accepted = { request, reply };
    else this.refusals.push(reply);
    if (reply.failed === (mustRefuse ?? reply.failed)) return HOLDS;
    return violated(`It ${mustRefuse ? 'accepted' : 'refused'} the request.`);
  }
}
