import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { clock } from '@rehearsal/support';

const MOST_LINES = 500;
const LONGEST_LINE = 4000;

export interface OutputLine {
  /** Milliseconds since 1970, like a message's. */
  readonly time: number;
  readonly stream: 'stdout' | 'stderr';
  readonly text: string;
}

/** The last lines that a process printed, in bounded memory. */
export class OutputTail {
  #lines: OutputLine[] = [];
  readonly #unfinished = new Map<Readable, OutputLine>();

  constructor(private readonly onLine: (line: OutputLine) => void) {}

  /** With any line that has no line break yet. */
  get lines(): OutputLine[] {
    return [...this.#lines, ...this.#unfinished.values()].slice(-MOST_LINES);
  }

  follow(source: Readable, stream: OutputLine['stream']): void {
    source.setEncoding('utf8');
    source.on('data', (chunk: string) => {
      const time = clock.now();
      const texts = ((this.#unfinished.get(source)?.text ?? '') + chunk).split('\n');
      const rest = texts.pop();
      if (rest) this.#unfinished.set(source, { time, stream, text: rest.slice(0, LONGEST_LINE) });
      else this.#unfinished.delete(source);
      for (const text of texts) this.#add({ time, stream, text });
    });
    source.on('close', () => {
      const rest = this.#unfinished.get(source);
      this.#unfinished.delete(source);
      if (rest) this.#add(rest);
    });
  }

  #add(printed: OutputLine): void {
    const line = {
      ...printed,
      text: stripVTControlCharacters(printed.text.slice(0, LONGEST_LINE)).trimEnd(),
    };
    if (this.#lines.push(line) > 2 * MOST_LINES) this.#lines = this.#lines.slice(-MOST_LINES);
    this.onLine(line);
  }
}
