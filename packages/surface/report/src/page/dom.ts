import type { Status } from '../report-data';

export type Child = Node | string | false | undefined;

type Attributes = Readonly<Record<string, string | number | boolean | undefined>>;

// Children are appended as nodes, never parsed, which is what keeps a payload text.
function fill<Made extends Element>(element: Made, attributes: Attributes, children: readonly Child[]): Made {
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined) element.setAttribute(name, String(value));
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param attributes A text is the class. */
export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const all = typeof attributes === 'string' ? { class: attributes } : attributes;
  return fill(document.createElement(tag), all, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export function button(
  attributes: Attributes | string,
  onClick: () => void,
  ...children: Child[]
): HTMLButtonElement {
  const made = html('button', attributes, ...children);
  made.addEventListener('click', onClick);
  return made;
}

/** Focusable, so that the keyboard can scroll it. */
export function textBlock(text: string, className?: string): HTMLElement {
  return html('pre', { class: className, tabindex: 0 }, text);
}

const KEPT_START = 10;

/** A name for one line. Where it does not fit it loses its middle, since long names mostly differ at the end. */
export function elided(tag: 'b' | 'span', name: string, className = ''): HTMLElement {
  const letters = [...name];
  if (letters.length <= 2 * KEPT_START) return html(tag, className, name);
  return html(
    tag,
    { class: `elided ${className}`, title: name },
    html('span', {}, letters.slice(0, KEPT_START).join('')),
    html('span', {}, html('bdi', {}, letters.slice(KEPT_START).join(''))),
  );
}

const SIGNS = { failed: '✕', passed: '✓', skipped: '–', info: '•' };

export function statusSign(status: Status): HTMLElement {
  return html('span', { class: `sign ${status}`, role: 'img', 'aria-label': status }, SIGNS[status]);
}

/** As an image, an SVG can neither run a script nor fetch anything. */
export function picture(source: string, description: string): HTMLElement {
  const src = `data:image/svg+xml,${encodeURIComponent(source)}`;
  return html('img', { class: 'picture', alt: description, src });
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
}

export function milliseconds(time: number): string {
  return time < 10_000 ? `${Math.round(time)} ms` : `${(time / 1000).toFixed(1)} s`;
}
