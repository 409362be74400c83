import { bind, precedes, Trace, type MessageOutline, type RulePattern } from 'choreo-rehearsal';

export function about(operation: string, fields: object = {}): RulePattern {
  return { operation, body: { orderId: bind('order'), ...fields } };
}

export function sent(operation: string, orderId: unknown = 1, fields: object = {}): MessageOutline {
  return { from: 'shop', to: 'partner', operation, body: { orderId, ...fields } };
}

/** `'pay 1, ship 1'`; the order's id is 1 unless it is given. */
export function story(text: string): Trace {
  const steps = text
    .split(', ')
    .filter(Boolean)
    .map((step) => step.split(' '));
  return Trace.from(steps.map(([operation = '', id = '1']) => sent(operation, Number(id))));
}

export const paidFirst = precedes(about('pay'), about('ship'), {
  name: 'paid first',
  without: about('refund'),
});
