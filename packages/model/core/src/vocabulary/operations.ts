import {
  fitTemplate,
  isHttpName,
  isProcedureName,
  withoutHoleNames,
  withUpperCaseMethod,
} from '../patterns/path-template';
import type { CallTerms, OperationTerms } from './terms';

function answersTo(name: string, { names, route }: OperationTerms): boolean {
  if (names.includes(name)) return true;
  if (route === undefined || !isHttpName(name)) return false;
  const wanted = withUpperCaseMethod(name);
  return withoutHoleNames(wanted) === withoutHoleNames(route) || fitTemplate(route, wanted) !== undefined;
}

/** Those that go by the name; without one, all that are listed. */
export function operationsFor(
  name: string | undefined,
  terms: CallTerms | undefined,
): readonly OperationTerms[] {
  if (name === undefined || terms === undefined) return terms?.operations ?? [];
  const listed = terms.operations.filter((operation) => answersTo(name, operation));
  const unlisted = listed.length === 0 ? terms.unlisted?.(name) : undefined;
  return unlisted ? [unlisted] : listed;
}

/** Whether a call could have this name with no contract to give it. */
export function isCallName(name: string): boolean {
  return isHttpName(name) || isProcedureName(name);
}

/** Whether a call of this name, or of any, is possible though the terms do not list it. */
export function isOpenTo(name: string | undefined, terms: CallTerms | undefined): boolean {
  return terms === undefined || (terms.isOpen && (name === undefined || isCallName(name)));
}
