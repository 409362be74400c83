import { distinctViolations } from '../violations/distinct-violations';
import type { ContractEvents, EventMatch, EventVerdict } from './contract-events';
import { isLikelier } from './likeness';

function rankOf({ operation, direction }: EventMatch): number {
  const action = operation.events?.action;
  if (action === undefined) return 4;
  return (direction === 'request' ? 0 : 2) + (action === 'send' ? 0 : 1);
}

/** @param best Is of the same rank or a better one. */
function isNearer(one: EventMatch, best: EventMatch): boolean {
  const fewer = best.violations.length - one.violations.length;
  if (one.message === best.message) return fewer > 0;
  // An event that suits its sender and its receiver goes by the sender's name.
  if (fewer === 0 && one.violations.length === 0 && rankOf(one) !== rankOf(best)) return false;
  const [own, rival] = [one.likeness(), best.likeness()];
  return isLikelier(own, rival) || (fewer > 0 && !isLikelier(rival, own));
}

/**
 * Judges an event by each operation that it could belong to. Messages of other names on its channel are alternatives,
 * so only the nearest counts. All that declare the same message must agree, and so must every one of `schemas`.
 */
export function verdictOf(candidates: readonly EventMatch[]): EventVerdict | undefined {
  const sorted = candidates.length < 2 ? candidates : candidates.toSorted((a, b) => rankOf(a) - rankOf(b));
  const [first] = sorted;
  if (first === undefined) return undefined;
  const isDeclared = ({ operation }: EventMatch): boolean => operation.events?.action !== undefined;
  const nearest = sorted.reduce((best, one) => (isDeclared(one) && isNearer(one, best) ? one : best));
  const isSameMessage = ({ message }: EventMatch): boolean =>
    message !== undefined && message === nearest.message;
  const matches = sorted.filter(
    (one) => one === nearest || !isDeclared(one) || one.violations.length === 0 || isSameMessage(one),
  );
  return {
    name: isDeclared(nearest) ? nearest.operation.name : undefined,
    matches,
    message: nearest.message,
    value: nearest.value,
    isDecoded: nearest.isDecoded,
    parameters: nearest.parameters,
    likeness: nearest.likeness,
    correlationId: matches.find(({ correlationId }) => correlationId !== undefined)?.correlationId,
    violations: distinctViolations(matches.flatMap(({ violations }) => violations)),
  };
}

/** Several contracts as one, such as those of all the roles at a broker and its `schemas`. */
export function combineEvents(all: readonly ContractEvents[]): ContractEvents {
  const parts = [...new Set(all)];
  if (parts.length === 1) return parts[0] as ContractEvents;
  const isDocument = ({ operations }: ContractEvents): boolean => operations[0]?.events?.action !== undefined;
  const [documents, schemas] = [parts.filter(isDocument), parts.filter((part) => !isDocument(part))];
  return {
    operations: parts.flatMap(({ operations }) => operations),
    parts: [...new Set(parts.flatMap((part) => part.parts ?? [part]))],
    operationsAt: (place) => parts.flatMap((part) => part.operationsAt(place)),

    read(event) {
      const declared = verdictOf(documents.flatMap((part) => part.read(event)?.matches ?? []));
      // A key of `schemas` may be the name that a document gives, and is about the value that it decodes.
      const read = declared && {
        ...event,
        name: event.name ?? declared.name,
        ...(declared.isDecoded && { value: declared.value, problem: undefined }),
      };
      const more = schemas.flatMap((part) => part.read(read ?? event)?.matches ?? []);
      return more.length === 0 ? declared : verdictOf([...(declared?.matches ?? []), ...more]);
    },

    misfits(name, pattern) {
      const knows = (part: ContractEvents): boolean =>
        part.operations.some((one) => one.names.includes(name)) ||
        part.operationsAt({ topic: name }).length > 0;
      const found = documents.filter(knows).map((part) => part.misfits(name, pattern));
      const [nearest = []] = found.sort((a, b) => a.length - b.length);
      return distinctViolations([...nearest, ...schemas.flatMap((part) => part.misfits(name, pattern))]);
    },
  };
}
