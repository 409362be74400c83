import { textIn } from '@rehearsal/json-schema';
import type { PlainObject } from '@rehearsal/support';
import type { AsyncApiDocuments } from '../document/asyncapi-documents';
import { checkKeys } from '../document/check-keys';
import type { Nodes } from '../document/nodes';
import { withTraits } from '../document/traits';
import type { ChannelModel, OperationModel } from './models';
import { PartReader } from './part-reader';
import { readBindings } from './read-bindings';
import { readRequiredLocation } from './read-location';

/** Those that an operation or a reply lists, or else all of its channel's, by their names there. */
function messagesOf(
  nodes: Nodes,
  holder: PlainObject,
  channel: PlainObject | undefined,
): [string, PlainObject][] {
  const all = nodes.named(channel ?? {}, 'messages');
  const list = nodes.list(holder, 'messages');
  if (list.length === 0) return all;
  return nodes.objects(holder, 'messages').map((node, index) => {
    const referred = nodes.referredName(list, String(index));
    const same = all.filter(([, other]) => other === node);
    const found = same.find(([name]) => name === referred) ?? same[0];
    if (found || channel === undefined) return found ?? [referred ?? `message.${index + 1}`, node];
    const names = all.map(([name]) => name).join(', ') || 'none';
    throw nodes.fault(list, [index], `must refer to one of its channel's messages, which are: ${names}.`);
  });
}

function readChannel(
  { nodes, root }: AsyncApiDocuments,
  parts: PartReader,
  holder: PlainObject,
  operation: PlainObject,
): ChannelModel {
  const channel = nodes.field(holder, 'channel') === undefined ? undefined : nodes.object(holder, 'channel');
  if (channel) checkKeys(nodes, channel, 3, 'channel');
  const address = channel && nodes.text(channel, 'address');
  const [id] = nodes.named(root, 'channels').find(([, one]) => one === channel) ?? [];
  const listed = messagesOf(nodes, holder, channel);
  const others = nodes
    .named(channel ?? {}, 'messages')
    .filter(([, node]) => !listed.some(([, one]) => one === node));
  return {
    address,
    parameters: parts.parameters(channel ?? {}),
    messages: listed.map(([name, node]) => parts.message(node, name)),
    otherMessageNames: others.flatMap(([key, node]) => [key, textIn(node.name) ?? []].flat()),
    bindings: readBindings(nodes, channel ?? {}, operation, address, id),
  };
}

function readReply(
  documents: AsyncApiDocuments,
  parts: PartReader,
  operation: PlainObject,
): OperationModel['reply'] {
  const { nodes } = documents;
  if (nodes.field(operation, 'reply') === undefined) return undefined;
  const reply = nodes.object(operation, 'reply');
  checkKeys(nodes, reply, 3, 'reply');
  return {
    ...readChannel(documents, parts, reply, {}),
    location: readRequiredLocation(nodes, reply, 'address'),
  };
}

export function readVersion3(documents: AsyncApiDocuments): OperationModel[] {
  const { nodes, root } = documents;
  const parts = new PartReader(documents);
  checkKeys(nodes, root, 3, 'document');
  for (const [, channel] of nodes.named(root, 'channels')) checkKeys(nodes, channel, 3, 'channel');
  return nodes.named(root, 'operations').map(([name, own]) => {
    checkKeys(nodes, own, 3, 'operation');
    const node = withTraits(nodes, own, 3);
    const action = nodes.choice(node, 'action', ['send', 'receive'] as const);
    if (action === undefined) throw nodes.fault(own, ['action'], 'is missing. Write "send" or "receive".');
    if (nodes.field(node, 'channel') === undefined)
      throw nodes.fault(own, ['channel'], "is missing. Refer to one, as in { $ref: '#/channels/orders' }.");
    return {
      name,
      action,
      documentation: parts.documentation(node) ?? parts.documentation(nodes.object(node, 'channel')),
      request: readChannel(documents, parts, node, node),
      reply: readReply(documents, parts, node),
    };
  });
}
