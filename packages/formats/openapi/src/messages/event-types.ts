import type { Shape } from '@rehearsal/shapes';
import { formsOf, shapeOfForms, typesIn, type BodyForm } from './cloud-event-shapes';
import type { RequestMessage } from './request-message';

/**
 * Whether a name that no contract lists can stand for a CloudEvent's type: `com.shop.placed` or `OrderPlaced`.
 * One like `getPet` is far more often an operation's name, written by mistake.
 */
export function looksLikeEventType(name: unknown): name is string {
  return typeof name === 'string' && /^[^\s/][^\s?#]*$/.test(name) && /[.:]|^[A-Z][a-z]/.test(name);
}

/** With a `ce-type` header, a body that is no envelope is an event's data. */
function formsOfRequest({ body, parameters }: RequestMessage): BodyForm[] {
  const header = parameters.headers.codecs.find(({ model }) => model.name === 'ce-type');
  return formsOf(body).map((form) =>
    form.types || !header ? form : { ...form, types: typesIn(header.shape()) },
  );
}

/** The types of CloudEvent that a request is declared to carry, and whether it may carry others. */
export function eventTypesOf(request: RequestMessage): { listed: string[]; isOpen: boolean } {
  const all = formsOfRequest(request).map(({ types }) => types ?? []);
  const listed = all.flatMap((types) => (types === 'any' ? [] : types.map(String)));
  return { listed, isOpen: all.includes('any') };
}

/** The shape of a recorded request's body, which for a CloudEvent is its data. */
export function recordedBodyShape(request: RequestMessage): Shape {
  const { eventType } = request.model;
  const forms = formsOfRequest(request);
  const own = forms.filter(({ types }) => types === 'any' || types?.includes(eventType));
  return shapeOfForms(eventType === undefined || own.length === 0 ? forms : own);
}
