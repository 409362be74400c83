import type { Broker, Cause } from '@rehearsal/brokers';
import type { Message, MessagePattern } from '@rehearsal/core';
import { formatValue, UsageError } from '@rehearsal/support';
import { checkFollowUps, type Sequel } from './follow-ups';
import type { FollowUp, StubSpec } from './mock-response';
import { fieldsOf, Stub } from './stub';
import { StubTable, type StubEntry } from './stub-table';
import { unfoldReply, type Unfolded } from './unfold-reply';

export interface EventAction extends Sequel {
  readonly rejects: boolean;
}

interface Entry extends StubEntry {
  readonly respond: Unfolded<Cause, EventAction>;
}

function patternOf(spec: StubSpec): MessagePattern {
  const fields = fieldsOf(spec);
  if (fields === undefined) return spec.pattern;
  if (fields.length === 1) return { body: fields[0], ...spec.pattern };
  throw new UsageError(
    `An event's fields have no order, so whenReceive takes one partial payload, not ${formatValue(spec.args)}.`,
  );
}

function actionOf({ reply, options, delay, followUps }: StubSpec): EventAction {
  const { headers, validate, ...others } = options;
  const unfit = [
    ...Object.keys(others),
    ...(reply?.kind === 'stream' ? ['replyWithStream'] : []),
    ...(reply?.kind === 'hang-up' ? ['dropConnection'] : []),
    ...(reply?.kind === 'value' && reply.isPartial ? ['replyWithPartial'] : []),
  ];
  if (unfit.length > 0) throw new UsageError(`${unfit.join(' and ')} cannot be used in a stub for events.`);
  const texts = Object.entries(headers ?? {}).map(([name, value]): [string, string] => [name, String(value)]);
  const answers: FollowUp[] =
    reply?.kind === 'value' && reply.value !== undefined
      ? [
          {
            topic: undefined,
            payload: reply.value,
            options: { headers: Object.fromEntries(texts), validate },
          },
        ]
      : [];
  return { delay, followUps: [...answers, ...followUps], rejects: reply?.kind === 'fault' };
}

/** An event mock's stubs, by the operation, topic or filter that each is for. */
export class EventStubs {
  readonly #tables = new Map<string, StubTable<Entry>>();

  constructor(
    private readonly mockName: string,
    private readonly broker: Broker,
  ) {}

  add(name: string, spec: StubSpec): void {
    const stub = new Stub(name, spec);
    const respond = unfoldReply<Cause, EventAction>(
      spec,
      () => stub.uses - 1,
      (plain) => {
        const action = actionOf(plain);
        checkFollowUps(action.followUps, this.mockName, this.broker);
        return () => action;
      },
    );
    const table = this.#tables.get(name) ?? new StubTable();
    table.add({ stub, pattern: patternOf(spec), respond });
    this.#tables.set(name, table);
  }

  areFor(message: Message): boolean {
    return this.#tablesFor(message).length > 0;
  }

  /** The responder of the stub that takes the event, which counts as used. */
  take(message: Message): Entry['respond'] | undefined {
    for (const table of this.#tablesFor(message)) {
      const entry = table.find(message);
      if (entry === undefined) continue;
      entry.stub.uses++;
      return entry.respond;
    }
    return undefined;
  }

  explain(message: Message): string {
    return this.#tablesFor(message)[0]?.explainNearest(message, message.redactor) ?? '';
  }

  unused(): string[] {
    return [...this.#tables.values()]
      .flatMap(({ entries }) => entries)
      .filter(({ stub }) => stub.isMissed)
      .map(({ stub, pattern }) => stub.describe(pattern, this.broker.trace.redactor));
  }

  /** The event's operation first, then its topic, then the filters from the latest. */
  #tablesFor(message: Message): StubTable<Entry>[] {
    const { payloads } = this.broker.board;
    const fitting = [...this.#tables.keys()].filter((name) => payloads.isNamed(name, message)).reverse();
    const names = new Set([message.operation ?? '', message.url ?? '', ...fitting]);
    return [...names].flatMap((name) => this.#tables.get(name) ?? []);
  }
}
