import { escapeRegExp } from '@rehearsal/support';
import type { MessageFacts } from '../messages/message-facts';

const HTTP_NAME = /^([A-Za-z]+) (\/.*)$/s;
const HOLE = /\{[^{}/]*\}/g;

const IDS = [
  /^-?\d+([.,]\d+)?$/,
  /[\da-f]{8}-[\da-f]{4}-[\da-f]{4}-[\da-f]{4}-[\da-f]{12}/i,
  /^(?=.*\d)[\da-f]{6,}$|^[\da-f]{12,}$/i,
  // A word and a number, as in order-17 or INV2024001, but not oauth2, v1 or sha256.
  /^(?!v\d)[a-z]+[-_:]\d+$|\d{4}/i,
  // Letters and digits in turns, as a random token has them, but not v1beta1 or i18n.
  /^(?!v\d)(?=.{8})(.*\d[a-z]+\d|.*[a-z]\d+[a-z].*\d|.*\d.*\d.*\d)/i,
  // As in a random token that happens to have few digits: most letters start no word.
  /^(?=[\w-]{16,}$)(.*?[A-Z](?![a-z]{2})){5}/,
  /@|%40/,
];

/** Longer steps are ids whatever their form, which also bounds the cost of the tests above. */
const LONGEST_WORD = 80;

function isId(step: string): boolean {
  return step.length > LONGEST_WORD || (!step.includes('{') && IDS.some((form) => form.test(step)));
}

/** A verb or a file's type after an id, as in `17:cancel` or `17.json`, is a part of the operation. */
function withoutId(step: string): string {
  const at = step.includes('@') || step.includes('%40') ? -1 : step.search(/[:.][a-z]{2,}$/i);
  const [stem, suffix] = at > 0 ? [step.slice(0, at), step.slice(at)] : [step, ''];
  return isId(stem) ? `{id}${suffix}` : step;
}

/** `GET /orders/17` becomes `GET /orders/{id}`, and the topic `orders.17.paid` becomes `orders.{id}.paid`. */
export function inferTemplate(operation: string): string {
  const [, method, path] = HTTP_NAME.exec(operation) ?? [];
  if (path !== undefined) return `${method} ${path.replace(/[^/]+/g, withoutId)}`;
  if (!/[/.]/.test(operation)) return operation;
  return operation.replace(/[^/.]+/g, (step) => (isId(step) ? '{id}' : step));
}

/** `delete /pets` as `DELETE /pets`. Any other name stays as it is. */
export function withUpperCaseMethod(name: string): string {
  return name.replace(HTTP_NAME, (_, method: string, path: string) => `${method.toUpperCase()} ${path}`);
}

export function isHttpName(name: string): boolean {
  return HTTP_NAME.test(name);
}

/** Whether it is written as `Catalogue/GetProduct` or `shop.Catalogue/GetProduct` is. Topics seldom have the capital. */
export function isProcedureName(name: string): boolean {
  return /^(\w+\.)*[A-Z]\w*\/\w+$/.test(name);
}

/** The method in a name such as `delete /pets`, as it is written. */
export function methodIn(name: string): string | undefined {
  return HTTP_NAME.exec(name)?.[1];
}

/** An id as routers and other tools write it: `:id`, `<id>`, `[id]`, `${id}`, or a step with a star. */
const FOREIGN_HOLE = /(?<=\/)(?:(?::|<(?:\w+:)?|\[|\$\{)(\w+)[>\]}?]?|[^/*?{}]*\*)[^/]*/g;

/** `GET /pets/:id` and `GET /pets/*` as `GET /pets/{id}`. */
export function withBracedHoles(name: string): string {
  return name.replace(FOREIGN_HOLE, (_, hole = 'id') => `{${String(hole)}}`);
}

/** Two templates that differ only in what they call their holes are the same. */
export function withoutHoleNames(template: string): string {
  return withUpperCaseMethod(template).replace(HOLE, '{}');
}

const MOST_REMEMBERED = 1000;
const compiled = new Map<string, RegExp>();

function formOf(template: string): RegExp {
  let form = compiled.get(template);
  if (form === undefined) {
    const hole = isHttpName(template) || template.includes('/') ? '([^/]+)' : '([^.]+)';
    const parts = withUpperCaseMethod(template).split(HOLE);
    form = new RegExp(`^${parts.map(escapeRegExp).join(hole)}$`);
    if (compiled.size >= MOST_REMEMBERED) compiled.clear();
    compiled.set(template, form);
  }
  return form;
}

/** The values of the template's holes in `name`, or undefined if it does not fit. */
export function fitTemplate(template: string, name: string): Record<string, string> | undefined {
  const values = formOf(template).exec(name)?.slice(1);
  const holes = template.match(HOLE) ?? [];
  return values && Object.fromEntries(holes.map((hole, at) => [hole.slice(1, -1), values[at] ?? '']));
}

/** Whether `name` can mean another operation than the one spelt just so, so that it cannot be a key to look up. */
export function isLooseName(name: string): boolean {
  return name.includes('{') || isHttpName(name);
}

/** The method and the path that was called, below the service's own, which a stored message does not tell apart. */
function calledAs(template: string, message: MessageFacts): string {
  const { method, url } = message.opener;
  if (url === undefined || !template.includes('{')) return template;
  const steps = url.replace(/\?.*/s, '').split('/');
  return `${method} /${steps.slice(1 - template.split('/').length).join('/')}`;
}

/** Its operation, or for a CloudEvent that of the call which carries it. */
export function callNameOf({ operation = '', otherNames, opener }: MessageFacts): string {
  if (isHttpName(operation)) return operation;
  return (opener.kind === 'request' ? otherNames.find(isHttpName) : undefined) ?? operation;
}

/** The values that an event's topic has in the holes of a template, whatever its contract calls them. */
export function fitTopic(template: string, { kind, url }: MessageFacts): Record<string, string> | undefined {
  return kind === 'event' && url !== undefined && template.includes('{')
    ? fitTemplate(template, url)
    : undefined;
}

/** Whether `name` is one of the message's: its operation, its method and path, or a template that these fit. */
export function matchesOperation(name: string, message: MessageFacts): boolean {
  const { operation } = message;
  if (name === operation || message.otherNames.includes(name)) return true;
  if (operation === undefined || !isLooseName(name)) return false;
  if (fitTopic(name, message)) return true;
  // A proxy that rewrites the path gives a call a second one.
  if (isHttpName(operation) && message.otherNames.some((other) => formOf(name).test(other))) return true;
  const { route } = message;
  const own = route ?? callNameOf(message);
  if (withoutHoleNames(name) === withoutHoleNames(own)) return true;
  // Where the routes are known, `/pets/{id}` does not mean `/pets/mine`.
  const steps = route?.split('/');
  if (steps && name.split('/').some((step, at) => step.includes('{') && !steps[at]?.includes('{')))
    return false;
  return formOf(name).test(isHttpName(own) ? calledAs(own, message) : own);
}
