import type { Span } from './span';
import { SHORTEST_VALUE, type Reach } from './value-reach';

const WIDTHS: Readonly<Record<Reach, number>> = { prose: 0, word: 1, anywhere: 2 };
const BITS = 6;
const MASK = 2 ** (BITS * SHORTEST_VALUE) - 1;

/** A hash of the last `SHORTEST_VALUE` characters: earlier ones are shifted out. */
function roll(hash: number, code: number): number {
  return ((hash << BITS) | ((code ^ (code >> BITS)) & 63)) & MASK;
}

function slotOf(hash: number): number {
  return Math.imul(hash, 0x9e3779b1) >>> 18;
}

function standsAlone(text: string, start: number, end: number): boolean {
  const [before, after] = [text.slice(Math.max(0, start - 2), start), text.slice(end, end + 2)];
  return !/([\p{L}\d]|\d\.)$/u.test(before) && !/^([\p{L}\d]|\.\d)/u.test(after);
}

/** Finds any of many values in one pass over a text. Unlike an automaton, it need not be built again for a new value. */
export class ValueIndex {
  readonly #reaches = new Map<string, Reach>();
  /** The lengths of the values, by the hash of how they begin. */
  readonly #lengths = new Map<number, number[]>();
  /** Spares nearly every character a look-up. */
  readonly #slots = new Uint8Array(2 ** 14);

  add(value: string, reach: Reach): void {
    const known = this.#reaches.get(value);
    if (value.length < SHORTEST_VALUE || (known !== undefined && WIDTHS[known] >= WIDTHS[reach])) return;
    this.#reaches.set(value, reach);
    let hash = 0;
    for (let index = 0; index < SHORTEST_VALUE; index++) hash = roll(hash, value.charCodeAt(index));
    const lengths = this.#lengths.get(hash) ?? [];
    if (!lengths.includes(value.length)) this.#lengths.set(hash, [...lengths, value.length]);
    this.#slots[slotOf(hash)] = 1;
  }

  spansIn(text: string, isProse: boolean): Span[] {
    const spans: Span[] = [];
    const slots = this.#slots;
    for (let index = 0, hash = 0; index < text.length; index++) {
      hash = roll(hash, text.charCodeAt(index));
      const start = index + 1 - SHORTEST_VALUE;
      if (slots[slotOf(hash)] === 0 || start < 0) continue;
      for (const length of this.#lengths.get(hash) ?? []) {
        const end = start + length;
        const reach = end > text.length ? undefined : this.#reaches.get(text.slice(start, end));
        if (reach === undefined || (reach === 'prose' && !isProse)) continue;
        if (reach === 'anywhere' || standsAlone(text, start, end)) spans.push({ start, end });
      }
    }
    return spans;
  }
}
