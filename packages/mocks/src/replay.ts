import type { Contract, FaultValue, Operation } from '@rehearsal/contracts';
import {
  closestOf,
  formatDifferences,
  isPlainObject,
  joinPath,
  Redactor,
  toStorable,
  UsageError,
  valueDifferences,
  type Message,
  type Trace,
} from '@rehearsal/core';
import { endToEndHeaders, headerOf, textResponse, type WireResponse } from '@rehearsal/http';
import type { MockCall } from './compile-reply';

const HIDDEN = new Redactor().value('', 'password');

/** What a request means: the same in any prefixes, order of keys, charset or SOAP version. */
function meaningOf({ path, query, body }: Message): Record<string, unknown> {
  return { path, query, body: body?.value };
}

function hiddenPaths(value: unknown, path: string): string[] {
  if (value === HIDDEN) return [path];
  if (!isPlainObject(value) && !Array.isArray(value)) return [];
  return Object.entries(value).flatMap(([name, field]) => hiddenPaths(field, joinPath(path, name)));
}

function sortKeys(_: string, value: unknown): unknown {
  if (!isPlainObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)));
}

/** Answers as a recorded service did. A request made several times gets its replies in turn; the last repeats. */
export class Replay {
  readonly #replies = new Map<string, Message[]>();
  readonly #turns = new Map<string, number>();
  readonly #requests: Message[];
  readonly #blind: Redactor;

  /** @param ignore Fields that may differ, such as a timestamp. Those that were redacted may too. */
  constructor(
    private readonly contract: Contract,
    trace: Trace,
    role: string,
    ignore: readonly string[],
  ) {
    const all = trace.messages.filter(
      ({ answers, injected }) => answers !== undefined && !injected.includes('fail'),
    );
    const replies = all.some(({ from }) => from === role) ? all.filter(({ from }) => from === role) : all;
    if (replies.length === 0) throw new UsageError('The trace to replay has no replies in it.');
    this.#requests = replies.map(({ answers }) => answers as Message);
    const redacted = this.#requests.flatMap((request) => hiddenPaths(meaningOf(request), ''));
    this.#blind = new Redactor([...ignore, ...new Set(redacted)]);
    for (const reply of replies) {
      const key = this.#keyOf(reply.answers as Message);
      if (!this.#replies.has(key)) this.#replies.set(key, []);
      this.#replies.get(key)?.push(reply);
    }
  }

  respond(operation: Operation, { message, reading }: MockCall): WireResponse | undefined {
    const key = this.#keyOf(message);
    const replies = this.#replies.get(key) ?? [];
    const turn = this.#turns.get(key) ?? 0;
    const reply = replies[Math.min(turn, replies.length - 1)];
    if (reply === undefined) return undefined;
    this.#turns.set(key, turn + 1);
    const { body, status, kind } = reply;
    if (this.contract.protocol === 'rest') {
      const headers = { ...endToEndHeaders(reply.headers), 'content-encoding': undefined, date: undefined };
      const kept = Object.fromEntries(
        Object.entries(headers).filter(([, value]) => value && value !== HIDDEN),
      );
      return operation.wire.prepareResponse(body, { validate: false, status, headers: kept })(reading);
    }
    if (body === undefined && status !== undefined && (status >= 300 || reply.raw.length > 0)) {
      const type = headerOf(reply.headers, 'content-type')?.split(';')[0];
      return textResponse(status, reply.content.text ?? reply.raw.toString(), type);
    }
    const soapHeaders = Object.values(reply.soapHeaders).filter(
      ({ namespace }) => !namespace.endsWith('/addressing'),
    );
    const options = { validate: false, soapHeaders };
    if (kind !== 'fault') return operation.wire.prepareResponse(body, options)(reading);
    const { name, code, reason, detail } = (body?.value ?? {}) as Partial<FaultValue>;
    return operation.wire.prepareFault({ name, code, reason, detail }, options)(reading);
  }

  explain(message: Message): string {
    const asked = this.#blind.value(meaningOf(message));
    const alike = this.#requests.filter(({ operation }) => operation === message.operation);
    const closest = closestOf(alike, (request) => {
      const recorded = this.#blind.value(meaningOf(request));
      const extra = valueDifferences(asked, recorded).filter(({ received }) => received === undefined);
      return [
        ...valueDifferences(recorded, asked),
        ...extra.map(({ path, expected }) => ({ path, expected: undefined, received: expected })),
      ];
    });
    if (closest === undefined) return 'Nor is it in the trace to replay.';
    const diff = formatDifferences(closest.differences, message.redactor);
    return `Nor is it in the trace to replay. Closest, of ${alike.length} recorded (#${closest.candidate.id}):\n${diff}`;
  }

  reset(): void {
    this.#turns.clear();
  }

  #keyOf(request: Message): string {
    return JSON.stringify([request.operation, toStorable(this.#blind.value(meaningOf(request)))], sortKeys);
  }
}
