import { verdictOf, type Contract, type ContractEvents } from '@rehearsal/contract';
import { isUndeclaredField, resolveLimits, type Violation } from '@rehearsal/core';
import { pointerTo, readLoneSchema, SchemaTools } from '@rehearsal/json-schema';
import { messageOf, UsageError } from '@rehearsal/support';
import { Address } from './channels/address';
import { ANY_MESSAGE } from './channels/channel';
import type { Arrival } from './channels/channel-address';
import { EventContract } from './event-contract';
import { EventOperation } from './event-operation';
import { JsonSchemaPayload } from './payloads/json-schema-payload';
import { keywordSlipIn } from './payloads/keyword-slip';

const SOURCE = 'The option "schemas"';
const contentType = 'application/json';

function payloadOf(name: string, schema: unknown): JsonSchemaPayload {
  try {
    const { set, root } = readLoneSchema(schema);
    const slip = keywordSlipIn(schema);
    if (slip)
      throw new UsageError(
        `${pointerTo(slip.steps)} is no keyword of JSON Schema. Did you mean "${slip.meant}"?`,
      );
    return new JsonSchemaPayload(root, new SchemaTools(set, resolveLimits()), contentType);
  } catch (error) {
    throw new UsageError(`The schema for "${name}" cannot be used. ${messageOf(error)}`, { cause: error });
  }
}

function operationOf(name: string, schema: unknown): EventOperation {
  const message = { ...ANY_MESSAGE, contentType, payload: payloadOf(name, schema) };
  const request = { address: name, parameters: new Map(), messages: [message], bindings: {} };
  return new EventOperation({ name, documentation: undefined, action: undefined, request }, SOURCE);
}

/**
 * The contract for a broker's `schemas`, with an operation for each key. Every schema whose key names an event applies.
 * @param matches Whether a key, as one of the broker's filters, takes a topic.
 */
export function schemasContract(
  schemas: Readonly<Record<string, unknown>>,
  matches: (filter: string, topic: string) => boolean,
): Contract {
  const operations = Object.entries(schemas).map(([name, schema]) => operationOf(name, schema));
  // Those with parameters, or with the other protocol's wildcards, which the broker's own filters do not take.
  const templates = new Set(
    operations.filter(({ name }) => {
      const example = new Address(name).fill(() => 'any');
      return example !== name && !matches(name, example);
    }),
  );
  const arrivalAt = (operation: EventOperation, topic: string): Arrival | undefined =>
    templates.has(operation) ? operation.events.request.place.arrivalAt({ topic }) : undefined;
  const operationsAt = ({
    topic,
    name = topic,
  }: {
    topic: string;
    name?: string | undefined;
  }): EventOperation[] =>
    operations.filter(
      (operation) => operation.name === name || matches(operation.name, topic) || arrivalAt(operation, topic),
    );

  const events: ContractEvents = {
    operations,
    operationsAt,
    read: (event) =>
      verdictOf(
        operationsAt(event).map((operation) =>
          Object.assign(operation.events.request.readAt(event, arrivalAt(operation, event.topic)), {
            operation,
            direction: 'request' as const,
          }),
        ),
      ),

    /** Several schemas may each describe a part, and one for a filter is most often only the envelope. */
    misfits(name, pattern) {
      const applying = operationsAt({ topic: name });
      const hasOwn = applying.some((operation) => operation.name === name);
      const found = applying.map(({ codecs }) => codecs.request.misfits(pattern));
      const isKnownToNone = ({ path, message }: Violation): boolean =>
        found.every((misfits) => misfits.some((other) => path.startsWith(other.path))) &&
        (hasOwn || message.includes('Did you mean'));
      return found.flat().filter((misfit) => !isUndeclaredField(misfit) || isKnownToNone(misfit));
    },
  };
  return new EventContract('Events', SOURCE, operations, events);
}
