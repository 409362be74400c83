import { suggest } from '@rehearsal/support';
import type { MessagePattern } from '../patterns/message-pattern';
import {
  isHttpName,
  isProcedureName,
  matchesOperation,
  withBracedHoles,
  withUpperCaseMethod,
} from '../patterns/path-template';
import { textOf, type Knowledge, type Reach } from './inquiry';
import { nearRoute } from './near-route';
import { isCallName, operationsFor } from './operations';
import { slipFor } from './slip';
import type { Callee } from './terms';
import { wrongWayRound } from './wrong-way-round';

const AS_MEANT = 'If you mean it, write it as a regular expression.';

export function isTopicFilter(name: string): boolean {
  return /(^|[./])[#+*]($|[./])/.test(name);
}

/** The callees whose calls the pattern may be about. */
export function calleesFor({ from, to }: MessagePattern, reach: Reach, { vocabulary }: Knowledge): Callee[] {
  const fits = (role: string, side: unknown): boolean => (textOf(side) ?? role) === role;
  return vocabulary.callees.filter(
    ({ role }) => (reach.requests && fits(role, to)) || (reach.replies && fits(role, from)),
  );
}

/** The name of each operation that is written most like `given`. */
function namesOf(callees: readonly Callee[], given: string): string[] {
  const formOf = (name: string): string => name.replace(/[^./]/g, '').replace(/\.+/g, '.');
  const [isHttp, form] = [isHttpName(given), formOf(given)];
  const operations = callees.flatMap((callee) => callee.terms()?.operations ?? []);
  return operations.map(
    ({ name, names, route }) =>
      (isHttp ? route : names.find((one) => one !== route && formOf(one) === form)) ?? name,
  );
}

function has(name: string, callee: Callee): boolean {
  return operationsFor(name, callee.terms()).length > 0;
}

function declaresFrames(callee: Callee): boolean {
  return callee.terms()?.operations.some(({ frames }) => frames) ?? false;
}

/** Tells of a method that several services of one contract have, so that none of them goes by it. */
function sharedName(name: string, callees: readonly Callee[]): string | undefined {
  const operations = callees.flatMap((callee) => callee.terms()?.operations ?? []);
  const alike = operations.filter(
    (one) => one.frames && ['/', '.'].some((mark) => one.name.endsWith(mark + name)),
  );
  const names = [...new Set(alike.map((one) => `"${one.name}"`))];
  return names.length > 1
    ? `several operations are called "${name}". Write one of ${names.join(', ')}.`
    : undefined;
}

/** A name that has the service or the method of a declared procedure is meant for one, and is no topic. */
function nearProcedure(name: string, callees: readonly Callee[]): string | undefined {
  if (!isProcedureName(name)) return undefined;
  const known = namesOf(callees.filter(declaresFrames), name);
  const [service, method] = name.split('/');
  const near = known.filter((one) => one.startsWith(`${service}/`) || one.endsWith(`/${method}`));
  return near.length === 0 ? undefined : `no contract has an operation "${name}". ${suggest(name, near)}`;
}

/** Tells of `/pets/:id` or `/pets/*`, which would fit a contract's route as one odd id and match no call. */
function foreignHole(name: string, callees: readonly Callee[], { seen }: Knowledge): string | undefined {
  const braced = withBracedHoles(name);
  if (braced === name || namesOf(callees, name).includes(withUpperCaseMethod(name))) return undefined;
  if (seen.some((message) => matchesOperation(name, message))) return undefined;
  return `"${name}" would match only that very path. A name in braces stands for one step of a path. Did you mean "${braced}"? For anything else, write a regular expression.`;
}

function otherMethod(
  { method }: MessagePattern,
  name: string,
  owners: readonly Callee[],
): string | undefined {
  const routes = owners.flatMap((owner) => operationsFor(name, owner.terms())).map(({ route }) => route);
  const wanted = textOf(method)?.toUpperCase();
  if (wanted === undefined || routes.some((route) => route?.startsWith(`${wanted} `) ?? true))
    return undefined;
  return `"${name}" is ${routes[0]}, not a ${wanted}.`;
}

/** Whether the pattern's parties could exchange an event of this name, as far as that tells it from a misspelt call. */
export function mayBeEvent(pattern: MessagePattern, reach: Reach, knowledge: Knowledge): boolean {
  const { vocabulary, isEarly } = knowledge;
  const [from, to, name] = [textOf(pattern.from), textOf(pattern.to), textOf(pattern.operation)];
  const callees = calleesFor(pattern, reach, knowledge);
  const hasContract = callees.length > 0 && callees.every((callee) => callee.terms()?.isOpen === false);
  const isService =
    from !== undefined && vocabulary.isComplete && reach.requests && from !== vocabulary.tester;
  return (
    reach.events &&
    [...vocabulary.brokers].some(
      (broker) =>
        isEarly ||
        ((name === undefined || broker.mayHave(name)) &&
          (!isService || broker.mayPublish(from)) &&
          (to === undefined || !hasContract || broker.mayDeliver(to, name))),
    )
  );
}

/** Tells of an operation or an event that the trace cannot have, or that is a slip for one which it has. */
export function unknownOperation(
  pattern: MessagePattern,
  reach: Reach,
  knowledge: Knowledge,
): string | undefined {
  const { vocabulary, seen } = knowledge;
  const name = textOf(pattern.operation);
  const callees = calleesFor(pattern, reach, knowledge);
  const brokers = reach.events ? [...vocabulary.brokers] : [];
  const isAboutCalls = brokers.length === 0 && !vocabulary.isComplete;
  if (name === undefined) return wrongWayRound(pattern, reach, isAboutCalls ? callees : undefined, knowledge);
  const events = brokers.flatMap((broker) => [...broker.names()]);
  if (events.includes(name)) return undefined;
  const isHttp = isHttpName(name);
  const foreign = isHttp ? foreignHole(name, callees, knowledge) : undefined;
  if (foreign !== undefined) return foreign;
  const owners = callees.filter((callee) => has(name, callee));
  const isOpen = callees.some((callee) => callee.terms()?.isOpen && isCallName(name));
  const isOwnersAlone = !isOpen && brokers.length === 0;
  const swapped = wrongWayRound(pattern, reach, isOwnersAlone ? owners : undefined, knowledge);
  if (swapped !== undefined || owners.length > 0) return swapped ?? otherMethod(pattern, name, owners);
  const elsewhere = vocabulary.callees.find(
    (callee) => callee.terms()?.isOpen === false && has(name, callee),
  );
  if (!elsewhere && seen.some((message) => matchesOperation(name, message))) return undefined;
  if (brokers.length > 0 && isTopicFilter(name))
    return `"${name}" is a topic filter, which a pattern does not read. Write a regular expression.`;

  const party = textOf(reach.replies ? pattern.from : pattern.to);
  const isUnloaded = callees.some((callee) => !callee.terms());
  if (elsewhere && party !== undefined && !isOpen && !isUnloaded && pattern.kind !== 'event')
    return `"${name}" is an operation of "${elsewhere.role}", not of "${party}".`;

  const shared =
    sharedName(name, callees) ?? (isOpen || isUnloaded ? undefined : nearProcedure(name, callees));
  if (shared !== undefined) return shared;
  const listed = namesOf(callees, name);
  const isCarried = !knowledge.isOfStream && callees.some((callee) => callee.terms()?.takesEvent?.(name));
  if (
    isOpen ||
    isCarried ||
    (!isHttp && mayBeEvent(pattern, reach, knowledge)) ||
    vocabulary.isFromFile ||
    isUnloaded
  ) {
    const templates = new Set(seen.map((message) => message.route ?? message.template ?? ''));
    const operations = new Set(seen.map((message) => (message.route && message.operation) ?? ''));
    // A contract's name for an event hides its type.
    const others = new Set(isHttp ? [] : seen.flatMap(({ otherNames }) => otherNames));
    const streamed = reach.events && !isHttp ? namesOf(vocabulary.callees.filter(declaresFrames), name) : [];
    const known = [...listed, ...streamed, ...events, ...templates, ...operations, ...others];
    const near = (isHttp ? nearRoute : slipFor)(name, known);
    if (near === undefined) return undefined;
    const subject = isHttp || brokers.length === 0 ? 'nobody calls' : 'nobody publishes, binds or declares';
    return `${subject} "${name}". Did you mean "${near}"? ${AS_MEANT}`;
  }
  if (listed.length === 0 && callees.length > 0)
    return `no contract has an operation "${name}". With no contract, a call goes by its method and path, as in "GET /pets".`;
  const asEvent = brokers.some((broker) => broker.mayHave(name))
    ? " If it is an event, say kind: 'event'."
    : '';
  return `no contract has an operation "${name}". ${suggest(withUpperCaseMethod(name), [...listed, ...events])}${asEvent}`;
}
