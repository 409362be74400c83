import { bindingOf, isEnvelope, type Broker, type Cause } from '@rehearsal/brokers';
import type { Operation } from '@rehearsal/contract';
import type { MessagePattern } from '@rehearsal/core';
import { formatValue, getField, UsageError } from '@rehearsal/support';
import { checkFollowUps, type Sequel } from '../follow-ups';
import type { Publication, StubSpec } from '../mock-response';
import { fieldsOf, type Stub } from '../stub';
import type { CompiledStub } from '../stub-set';
import { unfoldReply } from '../unfold-reply';

/** An event that a mock is serving. */
export interface EventCall extends Cause {
  /** Whether it is the request of an operation with a reply, and says where that goes. */
  readonly wantsReply: boolean;
}

/** What a mock does with an event. */
export interface EventAction extends Sequel {
  readonly rejects: boolean;
}

export interface EventContext {
  readonly name: string;
  readonly broker: Broker;
  readonly operation: Operation | undefined;
  /** Whether every reply counts as partial. */
  readonly fillsIn: boolean;
}

function patternOf(spec: StubSpec, operation: Operation | undefined): MessagePattern {
  const fields = fieldsOf(spec);
  if (fields === undefined) return spec.pattern;
  if (fields.length !== 1) {
    throw new UsageError(
      `An event's fields have no order, so whenReceive takes one partial payload, not ${formatValue(spec.args)}.`,
    );
  }
  const [given] = fields;
  if (operation === undefined) return { body: given, ...spec.pattern };
  const { request } = operation.codecs;
  // A CloudEvent's body is its data.
  const body = isEnvelope(operation, 'request')
    ? getField(request.patternFrom([{ data: given }]).body, 'data')
    : request.patternFrom([given]).body;
  return { body, ...spec.pattern };
}

function refuseUnfit({ reply, options }: StubSpec): void {
  const unfit = [
    ...Object.keys(options).filter((name) => name !== 'headers' && name !== 'validate'),
    ...(reply?.kind === 'stream' ? ['replyWithStream'] : []),
    ...(reply?.kind === 'hang-up' ? ['dropConnection'] : []),
  ];
  if (unfit.length > 0) throw new UsageError(`${unfit.join(' and ')} cannot be used in a stub for events.`);
}

/** With no payload, it is a sample. */
export function answerOf(operation: Operation | undefined): Publication {
  return { topic: undefined, operation, payload: undefined, options: {} };
}

function fixed(
  { name, broker, operation, fillsIn }: EventContext,
  spec: StubSpec,
): (call: EventCall) => EventAction {
  refuseUnfit(spec);
  const { reply, options, delay, followUps } = spec;
  const replying = operation && bindingOf(operation).response ? operation : undefined;
  const given = reply?.kind === 'value' ? reply : undefined;
  if (given?.isPartial && replying === undefined) {
    const why = operation ? `${operation.name} has none` : 'no contract describes this one';
    throw new UsageError(`replyWithPartial samples the rest of an operation's reply, but ${why}.`);
  }
  const texts = Object.entries(options.headers ?? {}).map(([key, value]): [string, string] => [
    key,
    String(value),
  ]);
  const answer: Publication = {
    ...answerOf(replying),
    payload: given?.value,
    isPartial: given?.isPartial || (fillsIn && options.validate !== false),
    options: { headers: Object.fromEntries(texts), validate: options.validate },
  };
  const hasAnswer = given?.value !== undefined;
  checkFollowUps(hasAnswer ? [answer, ...followUps] : followUps, name, broker);
  return ({ wantsReply }) => ({
    delay,
    followUps:
      hasAnswer || (reply === undefined && replying && wantsReply) ? [answer, ...followUps] : followUps,
    rejects: reply?.kind === 'fault',
  });
}

/** Checks all that is known now, so that a wrong stub fails where it is written. */
export function compileEventStub(context: EventContext, stub: Stub): CompiledStub<EventCall, EventAction> {
  return {
    pattern: patternOf(stub.spec, context.operation),
    respond: unfoldReply(
      stub.spec,
      () => stub.uses - 1,
      (plain) => fixed(context, plain),
    ),
  };
}
