import { COPY_NOTE, inferTemplate, type Message, type MessagePattern } from '@rehearsal/core';
import { isHeartbeat } from '../silences/heartbeats';
import { requestOrSelf } from './is-reply';
import { fitsLearnt, learntTemplateOf } from './step-templates';

/** Who sends what to whom, whatever the payload. */
export interface MessageSort {
  readonly kind: 'request' | 'response' | 'event';
  /** Left out if it is not known. */
  readonly from?: string | undefined;
  /** Left out for an event, which any number may get. */
  readonly to?: string | undefined;
  /** Without the ids in its path or topic: `PUT /charges/{id}`. */
  readonly operation: string;
  /** Set for an event that answers another. Its operation is then its request's, since its own topic may be random. */
  readonly isAnswer?: true | undefined;
  /** Set for the frames that go one way in a streaming call. */
  readonly isFrame?: true | undefined;
  /** Present if its ids look like words. The operations that fit it too, but are the same in every run. */
  readonly except?: readonly string[] | undefined;
}

/** A service that nobody named goes by its host and port, which are others in the next run. */
function lasting(name: string | undefined): string | undefined {
  return name !== undefined && /:\d+$/.test(name) ? undefined : name;
}

/** Undefined for a failed reply, for a stream's frame, for a heartbeat, and for a copy that we made. */
export function sortOf(message: Message): MessageSort | undefined {
  const { kind, from, to, template: operation, answers } = message;
  const isCopy = requestOrSelf(message).note === COPY_NOTE;
  if (kind === 'fault' || message.failed || message.stream || isHeartbeat(message)) return undefined;
  if (operation === undefined || isCopy) return undefined;
  return {
    kind,
    from: lasting(from),
    ...(kind !== 'event' && { to: lasting(to) }),
    operation,
    ...(kind === 'event' && answers && { isAnswer: true }),
    ...learntTemplateOf(message),
  };
}

/** Undefined unless it is a frame that a contract describes, and no copy that we made. */
export function frameSortOf(message: Message): MessageSort | undefined {
  const { stream, from, to, operation = '', note } = message;
  if (!stream || !message.isOfProcedure || Buffer.isBuffer(message.body?.value)) return undefined;
  if (isHeartbeat(message) || [note, stream.note].includes(COPY_NOTE)) return undefined;
  return { kind: 'event', from: lasting(from), to: lasting(to), operation, isFrame: true };
}

/** Like `inferTemplate`, but a word with a number, as in `/files/iso8583`, stays if `isName` says so. */
export function templateWithNames(operation: string, isName: (step: string) => boolean = () => true): string {
  const separator = /^[A-Za-z]+ \//.test(operation) ? /(\/)/ : /([/.])/;
  const template = inferTemplate(operation).split(separator);
  return operation
    .split(separator)
    .map((step, place) => (/^[a-z]+\d+([:.][a-z]+)?$/i.test(step) && isName(step) ? step : template[place]))
    .join('');
}

/** In a pattern, `GET /carts/{id}` would match `GET /carts/summary` too, which is of another sort. */
function operationTest({ operation, except }: MessageSort): MessagePattern['operation'] {
  if (!operation.includes('{')) return operation;
  return (name = '') => {
    const forms = [inferTemplate(name), templateWithNames(name)];
    if (name === operation || except === undefined) return [name, ...forms].includes(operation);
    const fits = (form: string): boolean => fitsLearnt({ operation, except }, form);
    return forms.some(fits) && !forms.some((form) => except.includes(form));
  };
}

export function patternOf(sort: MessageSort): MessagePattern {
  const { kind, from, to, isFrame } = sort;
  const operation = operationTest(sort);
  const isUnnamed = (name: string | undefined): boolean => lasting(name) === undefined;
  const ends = { from: from ?? isUnnamed, ...((kind !== 'event' || isFrame) && { to: to ?? isUnnamed }) };
  const only = {
    request: {},
    response: { failed: false },
    event: isFrame ? { stream: {} } : { stream: undefined, answers: sort.isAnswer && {} },
  }[kind];
  return { kind, ...ends, operation, ...only };
}

/** `shop -> bank pay`, `bank -> shop pay response`, `bank Paid event`, `bank pay answer`. */
export function describeSort(sort: MessageSort): string {
  const { kind, from = '(unknown)', to = '(unknown)', operation, isAnswer } = sort;
  if (sort.isFrame) return `${from} -> ${to} ${operation} frame`;
  if (kind === 'event') return `${from} ${operation} ${isAnswer ? 'answer' : 'event'}`;
  return `${from} -> ${to} ${operation}${kind === 'response' ? ' response' : ''}`;
}
