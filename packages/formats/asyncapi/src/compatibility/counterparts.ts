import type { Contract, Operation } from '@rehearsal/contract';
import type { EventOperation } from '../event-operation';

/** The operations of `other` that have the same action on one of the operation's topics. */
export function neighboursOf({ events }: EventOperation, other: Contract): EventOperation[] {
  const topics = events.request.place.keys.map(({ anonymous }) => anonymous);
  return (other.operations as readonly EventOperation[]).filter(
    ({ events: { action, request } }) =>
      action === events.action && request.place.keys.some(({ anonymous }) => topics.includes(anonymous)),
  );
}

/**
 * An operation is known by its action and its topic. Among several there, it is the one of its name, or else one with a
 * message of the same name, so that no neighbour hides a change. One that is gone from there is looked for by its name.
 */
export function counterpartsOf(operation: Operation, other: Contract): readonly Operation[] {
  const own = operation as EventOperation;
  const alike = neighboursOf(own, other);
  const isNamesake = ({ name }: Operation): boolean => name === own.name;
  const sharesMessage = ({ events }: EventOperation): boolean =>
    events.request.messageNames.some((name) => own.events.request.messageNames.includes(name));
  const choices = [alike.filter(isNamesake), alike.filter(sharesMessage), alike];
  return choices.find((found) => found.length > 0) ?? other.operations.filter(isNamesake);
}
