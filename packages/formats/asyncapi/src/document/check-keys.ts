import { nearName } from '@rehearsal/support';
import type { Nodes } from './nodes';

const REMARKS = ['title', 'summary', 'description', 'tags', 'externalDocs'];
const MESSAGE = [
  ...['headers', 'payload', 'correlationId', 'contentType', 'name', 'bindings', 'examples', 'traits'],
  ...['deprecated', ...REMARKS],
];
const ROOT = [
  'asyncapi',
  'id',
  'info',
  'servers',
  'defaultContentType',
  'channels',
  'components',
  ...REMARKS,
];
const CHANNEL = ['servers', 'parameters', 'bindings', 'deprecated', ...REMARKS];
const OPERATION = ['security', 'bindings', 'traits', ...REMARKS];

const KEYS = {
  2: {
    document: ROOT,
    channel: [...CHANNEL, 'publish', 'subscribe'],
    operation: [...OPERATION, 'operationId', 'message'],
    message: [...MESSAGE, 'messageId', 'schemaFormat'],
    reply: [] as string[],
  },
  3: {
    document: [...ROOT, 'operations'],
    channel: [...CHANNEL, 'address', 'messages'],
    operation: [...OPERATION, 'action', 'channel', 'messages', 'reply'],
    message: MESSAGE,
    reply: ['address', 'channel', 'messages'],
  },
};

/** They name a thing, and change nothing of what it allows. */
const HARMLESS = ['operationId', 'messageId'];

/**
 * A misspelt `payload`, or a key of the other version, would leave a contract that checks nothing. Other unknown keys
 * are let be, since generators add their own.
 */
export function checkKeys(nodes: Nodes, node: object, version: 2 | 3, kind: keyof (typeof KEYS)[2]): void {
  const other = version === 2 ? 3 : 2;
  const known = KEYS[version][kind];
  for (const key of Object.keys(node)) {
    if (known.includes(key) || key.startsWith('x-') || HARMLESS.includes(key)) continue;
    if (KEYS[other][kind].includes(key))
      throw nodes.fault(
        node,
        [key],
        `belongs to AsyncAPI ${other}, but this document is of version ${version}.`,
      );
    const near = nearName(key, known);
    if (near !== undefined && !(near in node))
      throw nodes.fault(node, [key], `is no field of an AsyncAPI ${kind}. Did you mean "${near}"?`);
  }
}
