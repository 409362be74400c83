import type { PlainObject } from '@rehearsal/support';
import type { AsyncApiDocuments } from '../document/asyncapi-documents';
import { checkKeys } from '../document/check-keys';
import { withTraits } from '../document/traits';
import type { MessageModel, OperationModel } from './models';
import { PartReader } from './part-reader';
import { readBindings } from './read-bindings';

/** Version 2 says what others may do with the application, so its words are the other way round. */
const ACTIONS = new Map<string, 'send' | 'receive'>([
  ['publish', 'receive'],
  ['subscribe', 'send'],
]);

/** The message at `key`, or those in its `oneOf`, each with the name that it has or is referred to by. */
function messagesAt(
  documents: AsyncApiDocuments,
  holder: object,
  key: string,
  around: readonly unknown[] = [],
): [string | undefined, PlainObject][] {
  const { nodes } = documents;
  if (nodes.field(holder, key) === undefined) return [];
  const node = nodes.object(holder, key);
  if (around.includes(node)) throw nodes.fault(holder, [key], 'is among its own alternatives.');
  if (node.oneOf !== undefined) {
    const list = nodes.list(node, 'oneOf');
    return list.flatMap((_, index) => messagesAt(documents, list, String(index), [...around, node]));
  }
  const whole = withTraits(nodes, node, 2);
  const referred = nodes.referredName(holder, key);
  return [[nodes.text(whole, 'messageId') ?? nodes.text(whole, 'name') ?? referred, node]];
}

function readMessages(
  documents: AsyncApiDocuments,
  parts: PartReader,
  operation: PlainObject,
  operationName: string,
): MessageModel[] {
  const found = messagesAt(documents, operation, 'message');
  return found.map(([name, node], index) => {
    const isRepeat = name !== undefined && found.findIndex(([other]) => other === name) < index;
    const number = isRepeat || (name === undefined && found.length > 1) ? `.${index + 1}` : '';
    return parts.message(node, (name ?? operationName) + number);
  });
}

export function readVersion2(documents: AsyncApiDocuments): OperationModel[] {
  const { nodes, root } = documents;
  const parts = new PartReader(documents);
  const operations = new Map<string, OperationModel>();
  checkKeys(nodes, root, 2, 'document');
  if (root.channels === undefined) throw nodes.fault(root, ['channels'], 'is missing.');
  for (const [address, channel] of nodes.named(root, 'channels')) {
    checkKeys(nodes, channel, 2, 'channel');
    const parameters = parts.parameters(channel);
    for (const key of Object.keys(channel)) {
      const action = ACTIONS.get(key);
      if (action === undefined) continue;
      const own = nodes.object(channel, key);
      checkKeys(nodes, own, 2, 'operation');
      const node = withTraits(nodes, own, 2);
      const name = nodes.text(node, 'operationId') ?? `${action}:${address}`;
      const namesake = operations.get(name)?.request.address;
      if (namesake !== undefined)
        throw nodes.fault(
          node,
          ['operationId'],
          `is "${name}", like that of an operation on "${namesake}". Each must have its own.`,
        );
      const messages = readMessages(documents, parts, node, name);
      operations.set(name, {
        name,
        action,
        documentation: parts.documentation(node) ?? parts.documentation(channel),
        request: { address, parameters, messages, bindings: readBindings(nodes, channel, node, address) },
      });
    }
  }
  return [...operations.values()];
}
