import { Item } from '@rehearsal/core';
import { arrange } from '../content/arrange';
import type { State } from '../content/automaton';
import type { Slot } from '../content/content-model';
import { explainCounts } from '../content/explain-counts';
import type { Layout } from '../content/layout';
import type { ElementDeclaration, SimpleType } from '../schema/components';
import { writeElement } from './write-element';
import type { Writer } from './writer';

function holdsList({ variety }: SimpleType): boolean {
  return variety.kind === 'list' || (variety.kind === 'union' && variety.members.some(holdsList));
}

/** Whether an array is one value of the element, rather than its occurrences. */
function takesArray(declaration: ElementDeclaration, encoded: boolean): boolean {
  const type = declaration.type();
  const text = type.kind === 'simple' ? type : type.kind === 'complex' ? type.text : undefined;
  return text ? holdsList(text) : type.kind === 'array' || (type.kind === 'any' && encoded);
}

/** Writes each occurrence that a field holds. */
export function writeOccurrences(
  declaration: ElementDeclaration,
  key: string,
  input: unknown,
  repeats: boolean,
  writer: Writer,
  write = writeElement,
): string[] {
  const given: unknown = input instanceof Item && input.element === undefined ? input.value : input;
  let since = writer.violations.length;
  if (!Array.isArray(given) || (!repeats && takesArray(declaration, writer.encoded))) {
    const xml = write(declaration, given, writer);
    writer.nest(since, key);
    return [xml];
  }
  if (!repeats && given.length < 2) writer.report('does not repeat, so give one value and not an array', key);
  const written: string[] = [];
  for (let index = 0; index < given.length; index++) {
    since = writer.violations.length;
    written.push(write(declaration, given[index], writer));
    writer.nest(since, key, index);
  }
  return written;
}

/** Gathers the child elements of one element, in whatever order its keys come, and puts them in the schema's. */
export class ChildWriter {
  /** By slot. */
  readonly #written: (string[] | undefined)[];
  /** Elements that have no place in the model, for a message that is sent invalid on purpose. */
  #strays = '';

  constructor(
    readonly layout: Layout,
    readonly writer: Writer,
  ) {
    this.#written = new Array<string[] | undefined>(layout.content.slots.length);
  }

  get isEmpty(): boolean {
    return this.#strays === '' && !this.#written.some((occurrences) => occurrences?.length);
  }

  add({ index, key, element, most }: Slot, given: unknown): void {
    if (element) this.#written[index] = writeOccurrences(element, key, given, most > 1, this.writer);
  }

  /** Adds XML that a slot of wildcards holds, or that no slot does. */
  addWritten(slot: Slot | undefined, xml: string): void {
    if (slot) (this.#written[slot.index] ??= []).push(xml);
    else this.#strays += xml;
  }

  write(): string {
    const { content, start } = this.layout;
    let state: State | null = start;
    let xml = '';
    for (const slot of content.slots) {
      const occurrences = this.#written[slot.index];
      if (occurrences === undefined) continue;
      for (const occurrence of occurrences) {
        state &&= state.step(slot);
        xml += occurrence;
      }
    }
    return (state?.isFinal ? xml : (this.#interleaved() ?? xml)) + this.#strays;
  }

  #interleaved(): string | undefined {
    const { content, start } = this.layout;
    const counts = content.slots.map(({ index }) => this.#written[index]?.length ?? 0);
    const order = arrange(content, start, counts);
    if (order === undefined) {
      for (const { path, message } of explainCounts(content, counts)) this.writer.report(message, path);
      return undefined;
    }
    const queues = this.#written.map((occurrences) => occurrences?.toReversed());
    return order.map(({ index }) => queues[index]?.pop()).join('');
  }
}
