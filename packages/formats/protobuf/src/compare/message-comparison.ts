import type { DescEnum, DescField, DescMessage } from '@bufbuild/protobuf';
import type { Direction, Findings } from '@rehearsal/contract';
import { joinPath } from '@rehearsal/support';
import { defaultOf, isRequired, isReserved } from './field-facts';
import { fieldFits, itemOf, typeText } from './field-types';

/** Something as the expected contract has it, and as the actual one does. */
type Pair<Part> = readonly [expected: Part, actual: Part];

/** Compares the messages of one direction by their numbers. Each pair of types is compared once, at its shortest path. */
export class MessageComparison {
  readonly #findings: Findings;
  readonly #direction: Direction;
  readonly #seen = new Set<string>();
  readonly #queue: { path: string; messages: Pair<DescMessage> }[] = [];

  constructor(findings: Findings, direction: Direction) {
    this.#findings = findings;
    this.#direction = direction;
  }

  run(expected: DescMessage, actual: DescMessage, at: string = this.#direction): void {
    this.#enqueue(at, [expected, actual]);
    for (const { path, messages } of this.#queue) this.#compareMessages(path, messages);
  }

  /** The caller writes the requests by the expected contract, and the server the replies by the actual one. */
  #writerFirst<Part>([expected, actual]: Pair<Part>): Pair<Part> {
    return this.#direction === 'request' ? [expected, actual] : [actual, expected];
  }

  #report(path: string, writerDoes: string, readerDoes: string): void {
    if (this.#direction === 'request') this.#findings.add(path, writerDoes, readerDoes);
    else this.#findings.addExtra(path, writerDoes, readerDoes);
  }

  #isNew([expected, actual]: Pair<DescMessage | DescEnum>): boolean {
    const key = `${expected.typeName} ${actual.typeName}`;
    return !this.#seen.has(key) && Boolean(this.#seen.add(key));
  }

  #enqueue(path: string, messages: Pair<DescMessage>): void {
    if (this.#isNew(messages)) this.#queue.push({ path, messages });
  }

  #compareMessages(path: string, [expected, actual]: Pair<DescMessage>): void {
    const numbered = new Map(actual.fields.map((field) => [field.number, field]));
    const unmatched = new Map(numbered);
    const named = new Map(actual.fields.map((field) => [field.name, field]));
    const matched: Pair<DescField>[] = [];
    for (const field of expected.fields) {
      const place = joinPath(path, field.name);
      const [other, namesake] = [numbered.get(field.number), named.get(field.name)];
      unmatched.delete(field.number);
      if (namesake && namesake !== other) {
        unmatched.delete(namesake.number);
        this.#findings.requireSame(place, 'the number', String(field.number), String(namesake.number));
      } else if (other) matched.push([field, other]);
      // A server ignores what it does not know. A caller would read a default in place of what it was promised.
      else if (this.#direction === 'response' && isRequired(field))
        this.#findings.add(place, 'requires it', 'does not have it');
      else if (this.#direction === 'response' && !isReserved(actual, field.number))
        this.#findings.add(place, `has field ${field.number}`, 'neither has nor reserves it');
    }
    for (const fields of matched) this.#compareFields(joinPath(path, fields[0].name), fields);
    for (const { name, number } of unmatched.values()) {
      if (isReserved(expected, number))
        this.#findings.add(joinPath(path, name), `reserves the number ${number}`, 'uses it');
    }
    for (const field of this.#direction === 'request' ? unmatched.values() : []) {
      if (isRequired(field))
        this.#findings.addExtra(joinPath(path, field.name), 'requires it', 'does not have it');
    }
    this.#compareOneofs(path, matched);
  }

  #compareFields(path: string, fields: Pair<DescField>): void {
    const [expected, actual] = fields;
    const [written, read] = this.#writerFirst(fields);
    if (!fieldFits(written, read)) {
      this.#findings.add(
        path,
        `has field ${expected.number} as ${typeText(expected)}`,
        `has ${typeText(actual)}`,
      );
      return;
    }
    const [before, after] = fields.map(defaultOf);
    if (isRequired(read) && !isRequired(written)) this.#report(path, 'may leave it out', 'requires it');
    else if (before !== undefined && after !== undefined && !isRequired(written))
      this.#findings.requireSame(path, 'the default', before, after);
    const inner = path + ({ list: '[]', map: '.*' }[expected.fieldKind as string] ?? '');
    const [old, now] = [itemOf(expected, actual), itemOf(actual, expected)];
    if (old?.message && now?.message) this.#enqueue(inner, [old.message, now.message]);
    if (old?.enum && now?.enum) this.#compareEnums(inner, [old.enum, now.enum]);
  }

  #compareEnums(path: string, enums: Pair<DescEnum>): void {
    if (!this.#isNew(enums)) return;
    const [expected, actual] = enums;
    const [written, read] = this.#writerFirst(enums);
    const numbers = new Map(actual.values.map(({ name, number }) => [name, number]));
    const moved = new Set<string>();
    for (const { name, number } of expected.values) {
      if ((numbers.get(name) ?? number) === number) continue;
      moved.add(name);
      this.#findings.add(path, `has ${name} = ${number}`, `has ${name} = ${numbers.get(name)}`);
    }
    for (const { name, number } of actual.values) {
      if (!isReserved(expected, number) || moved.has(name)) continue;
      moved.add(name);
      this.#findings.add(path, `reserves the number ${number}`, `uses it for ${name}`);
    }
    // The callers of an open enumeration must expect new values. A server that lacks a value no longer serves it.
    if (this.#direction === 'response' && read.open) return;
    for (const { name, number } of written.values) {
      if (!read.value[number] && !moved.has(name))
        this.#report(path, `allows ${name} = ${number}`, 'does not');
    }
  }

  /** Of the fields of one oneof, a reader keeps only the last. */
  #compareOneofs(path: string, matched: readonly Pair<DescField>[]): void {
    const firsts = new Map<object, { name: string; group: object }>();
    for (const fields of matched) {
      const [written, read] = this.#writerFirst(fields);
      if (read.oneof === undefined) continue;
      const own = { name: fields[0].name, group: written.oneof ?? written };
      const first = firsts.get(read.oneof) ?? own;
      firsts.set(read.oneof, first);
      if (first.group !== own.group)
        this.#report(
          joinPath(path, own.name),
          `allows it beside ${first.name}`,
          `has both in the oneof ${read.oneof.name}`,
        );
    }
  }
}
