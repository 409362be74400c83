import { pointerSteps } from '@rehearsal/json-schema';
import type { Nodes } from '../document/nodes';
import type { Location } from './models';

const EXPRESSION = /^\$message\.(header|payload)(?:#(\/.*)?)?$/;

/** The runtime expression that is the `location` of `holder`. */
export function readLocation(nodes: Nodes, holder: object): Location | undefined {
  const text = nodes.text(holder, 'location')?.trim();
  if (text === undefined) return undefined;
  const [, part, pointer = ''] = EXPRESSION.exec(text) ?? [];
  if (part === 'payload' || (part === 'header' && pointer !== ''))
    return { text, part, steps: pointerSteps(pointer) };
  const examples = '"$message.header#/correlationId" or "$message.payload#/id"';
  throw nodes.fault(holder, ['location'], `must be an expression such as ${examples}, not "${text}".`);
}

/** For `correlationId` and a reply's `address`, which are nothing without one. */
export function readRequiredLocation(nodes: Nodes, holder: object, key: string): Location | undefined {
  if (nodes.field(holder, key) === undefined) return undefined;
  const location = readLocation(nodes, nodes.object(holder, key));
  if (location === undefined) throw nodes.fault(holder, [key], 'needs a "location".');
  return location;
}
