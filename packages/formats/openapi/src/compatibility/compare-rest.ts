import type { Contract, Direction, Findings, Operation } from '@rehearsal/contract';
import { joinPath } from '@rehearsal/support';
import type { BodyCodec } from '../bodies/body-codec';
import { bodyShape, usualFormat } from '../bodies/body-shape';
import { closeness } from '../bodies/media-types';
import { LOCATIONS } from '../model/operation-model';
import { variablesIn } from '../parameters/path-template';
import type { RestOperation } from '../rest-operation';
import { compareParameters } from './compare-parameters';
import { compareSecurity } from './compare-security';

/** The names of a path's parameters never reach the wire. */
function routeOf({ route = '' }: Operation): string {
  return route.replace(/\{[^}]*\}/g, '{}');
}

/** An operation is known by its method and path. */
export function counterpartsOf(operation: Operation, other: Contract): Operation[] {
  return other.operations.filter((candidate) => routeOf(candidate) === routeOf(operation));
}

/** Each media type has to stay, in replies too, since a caller may ask for it. Nobody gets a new one unasked. */
function compareBodies(
  findings: Findings,
  direction: Direction,
  path: string,
  expected: BodyCodec,
  actual: BodyCodec,
): void {
  const offered = actual.media.map(({ range }) => range).join(' and ') || 'no body';
  for (const media of expected.media) {
    const [counterpart] = actual.media
      .filter(
        ({ range }) =>
          closeness(range, media.range) > 0 ||
          (direction === 'response' && closeness(media.range, range) > 0),
      )
      .sort((left, right) => closeness(right.range, media.range) - closeness(left.range, media.range));
    if (counterpart === undefined) {
      findings.add(path, `has ${media.range}`, `has ${offered}`);
      continue;
    }
    const [wanted, given] = [bodyShape(media, () => []), bodyShape(counterpart, () => [])];
    findings.compare(direction, path, wanted, given, usualFormat(media) === 'json' ? 'json' : 'text');
  }
}

function compareRequests(findings: Findings, expected: RestOperation, actual: RestOperation): void {
  const [wanted, offered] = [expected.codecs.request.message, actual.codecs.request.message];
  const [oldNames, newNames] = [variablesIn(expected.path), variablesIn(actual.path)];
  for (const location of LOCATIONS) {
    const rename = (name: string): string =>
      (location === 'path' && oldNames[newNames.indexOf(name)]) || name;
    compareParameters(
      findings,
      'request',
      'request',
      wanted.parameters[location],
      offered.parameters[location],
      rename,
    );
  }
  if (actual.model.needsBody && !expected.model.needsBody)
    findings.add('request.body', 'allows it to be absent', 'requires it');
  compareBodies(findings, 'request', 'request.body', wanted.body, offered.body);
}

function compareReplies(findings: Findings, expected: RestOperation, actual: RestOperation): void {
  if (expected.model.replies.length === 0) return;
  if (actual.model.replies.length === 0) return findings.addExtra('response', 'allows any reply');
  // A status that only one side names may fall under the other's range or default.
  for (const status of new Set(
    [...expected.model.replies, ...actual.model.replies].map((reply) => reply.status),
  )) {
    const [allowed, sent] = [
      expected.codecs.response.replies.messageFor(status),
      actual.codecs.response.replies.messageFor(status),
    ];
    const path = joinPath('response', status);
    if (!actual.model.replies.includes(sent.model)) continue;
    if (!expected.model.replies.includes(allowed.model)) {
      findings.addExtra(path, status === 'default' ? 'allows any other status' : 'declares this status');
      continue;
    }
    compareParameters(findings, 'response', path, allowed.headers, sent.headers);
    compareBodies(findings, 'response', `${path}.body`, allowed.body, sent.body);
    if (status.startsWith('2') && allowed.body.media.length === 0 && sent.body.media.length > 0)
      findings.addExtra(`${path}.body`, 'has one');
  }
}

export function compareRest(findings: Findings, expected: RestOperation, actual: RestOperation): void {
  compareRequests(findings, expected, actual);
  compareSecurity(findings, expected.model, actual.model);
  compareReplies(findings, expected, actual);
}
