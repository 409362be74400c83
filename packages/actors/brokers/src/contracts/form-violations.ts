import { verdictOf, type DeclaredMessage, type EventMatch, type EventVerdict } from '@rehearsal/contract';
import type { Violation } from '@rehearsal/core';
import type { CloudEvent } from '@rehearsal/http';
import { suggest } from '@rehearsal/support';
import { isOfDocument } from './declarations';
import { fixedTypesOf, hasEnvelopeType, messageIn, messagesOf } from './declared-messages';

// What a document says of CloudEvents outside its schemas: by a message's content type, and by its name.

const DOTTED_NAME = /^([a-z][\w-]*)(?:\.[\w-]+)*\.([\w-]+)$/;
const TOP_DOMAIN = /^(com|org|net|io|dev)$/;

/** Generators also name messages after a class, as in `com.shop.OrderDto`, or a place, as in `orders.message`. */
function isWrittenLike(type: string, name: string, message: DeclaredMessage): boolean {
  const [, first, last = ''] = DOTTED_NAME.exec(name) ?? [];
  if (first === undefined || /\.message(\.\d+)?$/.test(name)) return false;
  if (/^[A-Z]/.test(last) && !/\.[A-Z][^.]*$/.test(type)) return false;
  return type.startsWith(`${first}.`) || TOP_DOMAIN.test(first) || hasEnvelopeType(message);
}

function unknownType(match: EventMatch, { type }: CloudEvent): Violation | undefined {
  const messages = messagesOf(match);
  const isKnown = (message: DeclaredMessage): boolean =>
    message.aliases.includes(type) || fixedTypesOf(message).includes(type);
  if (match.operation.name === type || messages.some(isKnown)) return undefined;
  const types = messages.map((message) => message.aliases.find((name) => isWrittenLike(type, name, message)));
  if (!types.every((name) => name !== undefined)) return undefined;
  return {
    path: 'type',
    message: `is "${type}", which no message of the channel has. ${suggest(type, types)}`,
  };
}

function missingEnvelope(match: EventMatch): Violation | undefined {
  const message = messageIn(match);
  if (message === undefined || !hasEnvelopeType(message)) return undefined;
  const why = 'it needs specversion, id, source and type';
  return {
    path: '',
    message: `The payload is no CloudEvent, though its content type is ${message.contentType}: ${why}.`,
  };
}

/** The verdict, with a violation where a CloudEvent was due and none came, or one of a type that is not declared. */
export function withFormViolations(
  verdict: EventVerdict | undefined,
  event: CloudEvent | undefined,
): EventVerdict | undefined {
  if (verdict === undefined || verdict.violations.length > 0) return verdict;
  const found = verdict.matches.map((match) => {
    if (!isOfDocument(match)) return undefined;
    return event ? unknownType(match, event) : missingEnvelope(match);
  });
  if (found.every((violation) => violation === undefined)) return verdict;
  return verdictOf(
    verdict.matches.map((match, at) => (found[at] ? { ...match, violations: [found[at]] } : match)),
  );
}
