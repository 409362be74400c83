import { matchSpans, type Span } from './span';

const SCRIPT = /<script\b[^<>]*>(?<secret>.*?)(?=<\/script|$)/dgis;
const STATEMENT =
  /\b(?:const|let|var) [\w$]{1,60} ?=|\bfunction ?[\w$]{0,60}\([\w$, ]{0,200}\) ?\{|\) ?=> ?\{/;

/** Tells whether a place in a text is JavaScript. Ask about the places in their order. */
export function scriptFinder(text: string): (index: number) => boolean {
  let scripts: Span[] | undefined;
  let next = 0;
  return (index) => {
    scripts ??= matchSpans(text, SCRIPT);
    if (scripts.length === 0) scripts.push({ start: 0, end: STATEMENT.test(text) ? text.length : 0 });
    while ((scripts[next]?.end ?? Infinity) <= index) next++;
    return (scripts[next]?.start ?? Infinity) <= index;
  };
}
