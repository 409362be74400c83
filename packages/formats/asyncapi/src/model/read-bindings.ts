import { objectIn, textIn } from '@rehearsal/json-schema';
import type { PlainObject } from '@rehearsal/support';
import type { Nodes } from '../document/nodes';
import type { Framing } from '../payloads/framing';
import type { Bindings } from './models';

const EXCHANGE_TYPES = ['topic', 'direct', 'fanout', 'default', 'headers'];
const ID_LENGTHS = new Map<string, 4 | 8>([
  ...['confluent', 'apicurio-new', '4'].map((name) => [name, 4] as const),
  ...['apicurio-legacy', '8'].map((name) => [name, 8] as const),
]);

export function bindingOf(nodes: Nodes, holder: object, protocol: string): PlainObject | undefined {
  const bindings = nodes.object(holder, 'bindings');
  return nodes.field(bindings, protocol) === undefined ? undefined : nodes.object(bindings, protocol);
}

/** Generators write `"1"` for 1, `"true"` for true and `TOPIC` for `topic`. */
function choice<Value extends string | number | boolean>(
  nodes: Nodes,
  holder: object,
  key: string,
  allowed: readonly Value[],
): Value | undefined {
  const given = nodes.field(holder, key);
  if (typeof given !== 'string') return nodes.choice(holder, key, allowed);
  if (given === '') return undefined;
  return (
    allowed.find((one) => String(one).toLowerCase() === given.toLowerCase()) ??
    nodes.choice(holder, key, allowed)
  );
}

/** An exchange or a queue, which may be given by its name alone. */
function namedPart(nodes: Nodes, channel: PlainObject, key: string): PlainObject {
  const name = nodes.field(channel, key);
  return typeof name === 'string' ? { name } : nodes.object(channel, key);
}

function copiesOf(nodes: Nodes, operation: PlainObject): string[] {
  const isList = Array.isArray(nodes.field(operation, 'cc'));
  return isList ? nodes.texts(operation, 'cc') : [nodes.text(operation, 'cc') || []].flat();
}

/** A binding that `is` a queue has no place for an exchange, so FastStream calls the channel `queue:exchange:handler`. */
function exchangeIn(id: string | undefined, queue: string | undefined): string | undefined {
  if (queue === undefined || !id?.startsWith(`${queue}:`)) return undefined;
  const [, exchange] = /^(.+):[^:]+$/.exec(id.slice(queue.length + 1)) ?? [];
  return exchange === '_' ? undefined : exchange;
}

function readAmqp(
  nodes: Nodes,
  channel: PlainObject,
  operation: PlainObject,
  address: string | undefined,
  id: string | undefined,
): Bindings['amqp'] {
  const [exchange, queue] = [namedPart(nodes, channel, 'exchange'), namedPart(nodes, channel, 'queue')];
  const isQueue = choice(nodes, channel, 'is', ['routingKey', 'queue']) === 'queue';
  // Plug-ins add types, whose names start with `x-`.
  const written = nodes.text(exchange, 'type');
  const exchangeType = written?.startsWith('x-') ? written : choice(nodes, exchange, 'type', EXCHANGE_TYPES);
  const queueName = nodes.text(queue, 'name') || (isQueue ? address : undefined);
  const named = nodes.text(exchange, 'name') ?? (isQueue ? exchangeIn(id, queueName) : undefined);
  const isOpen = isQueue && named === undefined && exchangeType !== 'default';
  const name = exchangeType === 'default' || isOpen ? '' : named;
  const copies = copiesOf(nodes, operation);
  const keys = copies.length > 0 ? copies : address === undefined ? [] : [address];
  return {
    exchange: name,
    exchangeType,
    queue: queueName,
    routingKeys: name === '' && queueName !== undefined ? [queueName] : keys,
    boundKeys: isOpen ? keys.filter((key) => key !== queueName) : [],
    vhost: nodes.text(exchange, 'vhost') ?? nodes.text(queue, 'vhost'),
  };
}

/**
 * What the bindings of a channel and of an operation on it say.
 * @param id The channel's key in version 3.
 */
export function readBindings(
  nodes: Nodes,
  channel: object,
  operation: object,
  address: string | undefined,
  id?: string,
): Bindings {
  const of = (protocol: string): [PlainObject, PlainObject] | undefined => {
    const [ofChannel, ofOperation] = [channel, operation].map((one) => bindingOf(nodes, one, protocol));
    return (ofChannel ?? ofOperation) && [ofChannel ?? {}, ofOperation ?? {}];
  };
  const [amqp, mqtt, kafka, ws] = [of('amqp'), of('mqtt') ?? of('mqtt5'), of('kafka'), of('ws')];
  const partitions = kafka?.[0].partitions;
  return {
    amqp: amqp && readAmqp(nodes, ...amqp, address, id),
    mqtt: mqtt && {
      qos: choice(nodes, mqtt[1], 'qos', [0, 1, 2] as const),
      retain: choice(nodes, mqtt[1], 'retain', [true, false]),
    },
    kafka: kafka && {
      topic: nodes.text(kafka[0], 'topic'),
      partitions: typeof partitions === 'number' ? partitions : undefined,
    },
    ws: ws && { method: nodes.text(ws[0], 'method') },
  };
}

/** Servers are only a hint, so what is wrong with them is passed over. */
export function serverProtocols(nodes: Nodes, root: PlainObject): string[] {
  return Object.values(objectIn(nodes.resolve(root.servers))).flatMap(
    (server) => textIn(objectIn(nodes.resolve(server)).protocol)?.toLowerCase() ?? [],
  );
}

/** Whether the Kafka servers have a registry whose serializers put a schema's id before the payload unless told otherwise. */
export function hasConfluentRegistry(nodes: Nodes, root: PlainObject): boolean {
  return Object.values(nodes.object(root, 'servers')).some((server) => {
    const kafka = bindingOf(nodes, objectIn(nodes.resolve(server)), 'kafka') ?? {};
    const vendor = nodes.text(kafka, 'schemaRegistryVendor') ?? 'confluent';
    return kafka.schemaRegistryUrl !== undefined && /^(confluent|karapace)$/i.test(vendor);
  });
}

/** The prefix that a message's Kafka binding asks for. */
export function readFraming(nodes: Nodes, message: object, isUsual: boolean): Framing | undefined {
  const kafka = bindingOf(nodes, message, 'kafka') ?? {};
  const location = choice(nodes, kafka, 'schemaIdLocation', ['header', 'payload']);
  if (location === undefined ? !isUsual : location === 'header') return undefined;
  const encoding = nodes.text(kafka, 'schemaIdPayloadEncoding') ?? 'confluent';
  const idLength = ID_LENGTHS.get(encoding);
  if (idLength === undefined) {
    const known = [...ID_LENGTHS.keys()].join(', ');
    throw nodes.fault(
      kafka,
      ['schemaIdPayloadEncoding'],
      `is "${encoding}", which is not supported; these are: ${known}.`,
    );
  }
  const id = kafka['x-schema-id'] ?? 1;
  if (typeof id === 'number' && id === id >>> 0) return { idLength, id };
  throw nodes.fault(kafka, ['x-schema-id'], 'must be a whole number from 0 to 4294967295.');
}
