import { cover } from '@rehearsal/support';
import { Redactor } from './redactor';

/** More than a private key has. */
const MOST_OPEN_LINES = 100;
/** Stands for the line to come. If it would be hidden, a secret is still open. */
const NEXT_LINE = '\n"1"';

/** Hides secrets in lines as they come, though an object or a private key may run over many. */
export function lineRedactor(redactor: () => Redactor): (line: string) => string {
  let open: string[] = [];
  return (line) => {
    const text = [...open, line].join('\n');
    const from = text.length - line.length;
    const spans = redactor().spansIn(text + NEXT_LINE);
    const isOpen = spans.some(({ end }) => end > text.length + 1);
    open = isOpen && open.length < MOST_OPEN_LINES ? [...open, line] : [];
    return cover(
      text,
      spans
        .filter(({ start }) => start < text.length)
        .map((span) => ({
          ...span,
          needsQuotes: span.needsQuotes === true && span.end <= text.length && span.start >= from,
        })),
      from,
    );
  };
}

/** Copies of the lines that programs printed, without their secrets. */
export function redactOutput<Line extends { readonly text: string; readonly service?: string }>(
  lines: readonly Line[],
  redactor: Redactor,
): Line[] {
  // What one line gives away by its name may stand alone in another.
  const informed = new Redactor().joining(redactor).learn(lines.map(({ text }) => text));
  const byService = new Map<string | undefined, (line: string) => string>();
  return lines.map((line) => {
    const redact = byService.get(line.service) ?? lineRedactor(() => informed);
    byService.set(line.service, redact);
    return { ...line, text: redact(line.text) };
  });
}
