import { suggest } from '../errors/near-name';
import type { MessagePattern } from '../patterns/message-pattern';
import {
  fitTemplate,
  inferTemplate,
  isHttpName,
  matchesOperation,
  withoutHoleNames,
  withUpperCaseMethod,
} from '../patterns/path-template';
import { textOf, type Knowledge, type Reach } from './inquiry';
import { slipFor } from './slip';
import type { Callee, OperationTerms } from './terms';

const WILDCARD = /(^|[./])[#+*]($|[./])/;
const AS_MEANT = 'If you mean it, write it as a regular expression.';

/** The callees whose calls the pattern may be about. */
export function calleesFor({ from, to }: MessagePattern, reach: Reach, { vocabulary }: Knowledge): Callee[] {
  const fits = (role: string, side: unknown): boolean => (textOf(side) ?? role) === role;
  return vocabulary.callees.filter(
    ({ role }) => (reach.requests && fits(role, to)) || (reach.replies && fits(role, from)),
  );
}

export function answersTo(name: string, { name: own, route }: OperationTerms): boolean {
  if (name === own) return true;
  if (route === undefined || !isHttpName(name)) return false;
  const wanted = withUpperCaseMethod(name);
  return withoutHoleNames(wanted) === withoutHoleNames(route) || fitTemplate(route, wanted) !== undefined;
}

function namesOf(callees: readonly Callee[], isHttp: boolean): string[] {
  const operations = callees.flatMap((callee) => callee.terms()?.operations ?? []);
  return operations.map(({ name, route }) => (isHttp ? (route ?? name) : name));
}

function has(name: string, callee: Callee): boolean {
  return callee.terms()?.operations.some((operation) => answersTo(name, operation)) ?? false;
}

/** As in `{ to: 'bank', operation: 'pay', status: 500 }`, since a reply goes to the caller. */
function wrongWayRound(
  { from, to }: MessagePattern,
  reach: Reach,
  owners: readonly Callee[],
  { vocabulary }: Knowledge,
): string | undefined {
  if (reach.requests === reach.replies) return undefined;
  const [field, caller] = reach.requests ? ['from', textOf(from)] : ['to', textOf(to)];
  if (owners.some(({ role }) => role !== caller)) return undefined;
  if (vocabulary.links.some((link) => link.from === caller && link.to === caller)) return undefined;
  const way = reach.requests ? 'request goes from the caller to it' : 'reply goes from it to the caller';
  return `"${caller}" is the one that is called here, and a ${way}. Is "${field}" the right field?`;
}

/** Of names that no list has in full, the one that `name` is a slip for. */
function nearestUnlisted(name: string, known: readonly string[]): string | undefined {
  if (!isHttpName(name)) return slipFor(name, known);
  const plain = (one: string): string => withoutHoleNames(inferTemplate(one.replace(/\/:\w+/g, '/{id}')));
  const method = withUpperCaseMethod(name).split(' ')[0];
  const wanted = plain(name.replace(/\?.*/, ''));
  // `/charges/7` is no slip for `/charges/8`, but `/charges/:id` is one for `/charges/{id}`.
  const isForeign = /\/:\w|\?/.test(name);
  const steps = (one: string): number => one.replace(/\/$/, '').split('/').length;
  return known.find(
    (one) =>
      one.startsWith(`${method} `) &&
      steps(one) === steps(wanted) &&
      (plain(one) === wanted ? isForeign : slipFor(wanted, [plain(one)]) !== undefined),
  );
}

/** Tells of an operation or an event that the trace cannot have, or that is a slip for one which it has. */
export function unknownOperation(
  pattern: MessagePattern,
  reach: Reach,
  knowledge: Knowledge,
): string | undefined {
  const { vocabulary, seen, isEarly } = knowledge;
  const name = textOf(pattern.operation);
  const callees = calleesFor(pattern, reach, knowledge);
  const brokers = reach.events ? [...vocabulary.brokers] : [];
  if (name === undefined) {
    const isJudged = callees.length > 0 && brokers.length === 0 && !vocabulary.isComplete;
    return isJudged ? wrongWayRound(pattern, reach, callees, knowledge) : undefined;
  }
  const events = brokers.flatMap((broker) => [...broker.names()]);
  if (events.includes(name)) return undefined;
  const owners = callees.filter((callee) => has(name, callee));
  const isHttp = isHttpName(name);
  const isOpen = callees.some((callee) => callee.terms()?.isOpen && isHttp);
  if (owners.length > 0)
    return isOpen || brokers.length > 0 ? undefined : wrongWayRound(pattern, reach, owners, knowledge);
  const elsewhere = vocabulary.callees.find(
    (callee) => callee.terms()?.isOpen === false && has(name, callee),
  );
  if (!elsewhere && seen.some((message) => matchesOperation(name, message))) return undefined;
  if (brokers.length > 0 && WILDCARD.test(name))
    return `"${name}" is a topic filter, which a pattern does not read. Write a regular expression.`;

  const party = textOf(reach.replies ? pattern.from : pattern.to);
  const isUnloaded = callees.some((callee) => !callee.terms());
  if (elsewhere && party !== undefined && !isOpen && !isUnloaded && pattern.kind !== 'event')
    return `"${name}" is an operation of "${elsewhere.role}", not of "${party}".`;

  const listed = namesOf(callees, isHttp);
  const hasContracts = callees.length > 0 && callees.every((callee) => callee.terms()?.isOpen === false);
  const isForContract = hasContracts && pattern.to !== undefined && !isEarly;
  const mayBeEvent = !isHttp && brokers.some((broker) => !isForContract || broker.mayDeliver(name));
  if (isOpen || mayBeEvent || vocabulary.isFromFile || isUnloaded) {
    const templates = new Set(seen.map((message) => message.route ?? message.template ?? ''));
    const operations = new Set(seen.map((message) => (message.route && message.operation) ?? ''));
    const near = nearestUnlisted(name, [...listed, ...events, ...templates, ...operations]);
    if (near === undefined) return undefined;
    const subject = isHttp || brokers.length === 0 ? 'nobody calls' : 'nobody publishes, binds or declares';
    return `${subject} "${name}". Did you mean "${near}"? ${AS_MEANT}`;
  }
  if (listed.length === 0 && callees.length > 0)
    return `no contract has an operation "${name}". With no contract, a call goes by its method and path, as in "GET /pets".`;
  const asEvent = brokers.length > 0 ? " If it is an event, say kind: 'event'." : '';
  return `no contract has an operation "${name}". ${suggest(withUpperCaseMethod(name), [...listed, ...events])}${asEvent}`;
}
