import {
  formatViolations,
  problemWith,
  type Headers,
  type Message,
  type Problem,
  type Violation,
} from '@rehearsal/core';
import type { Payloads } from '../recording/payloads';
import { bindingOf, suggestAmong } from './channel-names';
import { foreignMessageOf, objectionsTo } from './claims';
import { declarationsOf, isIn, isOfDocument, isSent } from './declarations';
import { originalOf } from './originals';

function exchangeCalled(name: Headers[string]): string {
  return name ? `the exchange "${String(name)}"` : 'the default exchange';
}

function placeOf({ url = '', headers: { exchange } }: Message, { dialect }: Payloads): string {
  if (!dialect.hasExchanges) return `"${url}"`;
  return `"${url}" at ${exchangeCalled(exchange)}`;
}

function adviceOn({ url: topic = '' }: Message, { contracts: { documents } }: Payloads): string {
  const elsewhere = documents?.operationsAt({ topic }).find((one) => bindingOf(one).request.amqp);
  if (elsewhere === undefined) return suggestAmong(topic, documents?.operations ?? []);
  return `${elsewhere.name} has that routing key at ${exchangeCalled(bindingOf(elsewhere).request.amqp?.exchange)}.`;
}

/** Why no contract lets the event's sender publish it. An answer goes where its request says. */
function whyUndeclared(event: Message, payloads: Payloads): string | undefined {
  if (event.answers !== undefined) return undefined;
  const senders = payloads.contracts.ofRole(event.from);
  const declarations = declarationsOf(event);
  if (senders) {
    const foreign = foreignMessageOf(event, senders, payloads);
    if (foreign === undefined && declarations.some((one) => isSent(one) && isIn(senders, one)))
      return undefined;
    const what = foreign === undefined ? 'this event' : `the message ${foreign}`;
    return `The contract of ${event.from} does not say that it sends ${what}, on ${placeOf(event, payloads)}.`;
  }
  if (payloads.contracts.own === undefined || declarations.some(isOfDocument)) return undefined;
  return `No contract declares this event's channel, ${placeOf(event, payloads)}. ${adviceOn(event, payloads)}`;
}

/**
 * What `verify()` has against an event as its sender published it, before any fault.
 * @param isTheTests A test may publish on any channel, and by any one document. What a mock publishes was checked beforehand.
 */
export function problemsWith(recorded: Message, payloads: Payloads, isTheTests: boolean): Problem[] {
  const event = originalOf(recorded);
  const { redactor } = recorded;
  const declarations = declarationsOf(event);
  const complaints: string[] = [];
  const complain = (what: string, violations: readonly Violation[]): void => {
    if (violations.length === 0) return;
    const subject = event === recorded ? 'This event does' : 'Before any fault, this event did';
    complaints.push(
      `${subject} not fit ${what}: ${recorded.toString()}\n${formatViolations(violations, redactor)}`,
    );
  };
  const undeclared = isTheTests ? undefined : whyUndeclared(event, payloads);
  if (undeclared !== undefined) complaints.push(`${redactor.text(undeclared)}\n  ${recorded.toString()}`);
  const discrepancies = isTheTests ? undefined : declarations.find((one) => one.discrepancies)?.discrepancies;
  complain(
    declarations.some(isOfDocument) ? 'its contract' : 'its schema',
    discrepancies ? [...event.violations, ...discrepancies] : event.violations,
  );
  if (!isTheTests && complaints.length === 0)
    for (const { operation, violations } of objectionsTo(event, payloads))
      complain(`the contract of ${operation.name}, which is on the same channel`, violations);
  return complaints.map((complaint) => problemWith(recorded, complaint));
}
