import { isLikelier, isRuledOut, type ContractEvents, type EventMatch } from '@rehearsal/contract';
import type { Message } from '@rehearsal/core';
import { eventOf, openEvent, placeOf } from '../recording/open-event';
import type { Payloads } from '../recording/payloads';
import { bindingOf } from './channel-names';
import { declarationsOf, isIn, isOfDocument, isSent, type Declaration } from './declarations';

// Several documents may describe one channel, each with its own names. Here is which of them have a say on an event.

function otherNamesAt({ operation, direction }: Declaration): readonly string[] {
  return bindingOf(operation)[direction]?.otherMessageNames ?? [];
}

/** The name of the message that the event plainly is, if that is not one of its sender's. */
export function foreignMessageOf(
  event: Message,
  own: ContractEvents,
  payloads: Payloads,
): string | undefined {
  const sent = declarationsOf(event).filter(isSent);
  const mine = sent.find((one) => isIn(own, one));
  if (mine === undefined) return undefined;
  const left = otherNamesAt(mine);
  const name = left.length > 0 ? openEvent(eventOf(event), payloads).wire.name : undefined;
  const rivals = sent.filter((one) => !isIn(own, one) && one.messageName !== mine.messageName);
  const isLeft = name !== undefined && left.includes(name);
  if (!isLeft && rivals.length === 0) return undefined;
  const likeness = payloads.judge(own, eventOf(event))?.likeness();
  if (likeness === undefined || likeness.isNamed) return undefined;
  if (isLeft) return name;
  return payloads.contracts.singleDocuments
    .filter((document) => rivals.some((one) => isIn(document, one)))
    .map((document) => payloads.judge(document, eventOf(event)))
    .find((verdict) => verdict?.violations.length === 0 && isLikelier(verdict.likeness(), likeness))?.message;
}

/** The names of all the messages that some application is said to send where the event was published. */
function messagesSentAt(event: Message, { contracts, dialect }: Payloads): Set<string> {
  const place = placeOf(eventOf(event), dialect);
  const bindings = contracts.documents?.operationsAt(place).map(bindingOf) ?? [];
  return new Set(bindings.flatMap(({ action, request }) => (action === 'send' ? request.messageNames : [])));
}

/**
 * What the documents on the other side of the channel have against an event that was taken for a message of another name.
 * If no sender's message has taken it, it is held to the nearest of theirs. A receiver has a say only where a single
 * message is sent, since among several it may be waiting for another.
 */
export function objectionsTo(event: Message, payloads: Payloads): EventMatch[] {
  const documents = payloads.contracts.singleDocuments;
  if (documents.length < 2 || event.answers !== undefined) return [];
  const declarations = declarationsOf(event).filter(isOfDocument);
  const [taken] = declarations;
  if (taken === undefined) return [];
  const unheard = documents.filter((document) => !declarations.some((one) => isIn(document, one)));
  const hasSender = declarations.some(isSent);
  const refusals = unheard
    .flatMap((document) => payloads.judgeAgain(document, event)?.matches.slice(0, 1) ?? [])
    .filter((one) => one.violations.length > 0 && isSent(one) !== hasSender);
  if (refusals.length === 0 || (hasSender && messagesSentAt(event, payloads).size > 1)) return [];
  const taker = documents.find((document) => isIn(document, taken));
  const likeness = taker && payloads.judge(taker, eventOf(event))?.likeness();
  const claims = refusals.filter((one) => {
    const knowsBoth =
      otherNamesAt(one).includes(taken.messageName ?? '') || otherNamesAt(taken).includes(one.message ?? '');
    if (likeness === undefined || knowsBoth || isRuledOut(one.likeness(), likeness)) return false;
    // An event with more of the receiver's fields comes from a sender whose document is not here.
    return hasSender ? one.likeness().fields.length > 0 : !isLikelier(likeness, one.likeness());
  });
  return hasSender ? claims : claims.sort((a, b) => a.violations.length - b.violations.length).slice(0, 1);
}
