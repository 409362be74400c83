import type { LogBook, PartitionBook } from '../log-book';
import { Cursor, type GroupOfCursor } from './cursor';
import type { Member } from './member';

/** A group's cursors, each made when it is first needed. */
export class Cursors {
  readonly all: Cursor[] = [];
  readonly #byBook = new Map<PartitionBook, Cursor>();

  constructor(
    private readonly group: GroupOfCursor,
    private readonly log: LogBook,
  ) {}

  find(book: PartitionBook): Cursor | undefined {
    return this.#byBook.get(book);
  }

  in(book: PartitionBook): Cursor {
    const known = this.#byBook.get(book);
    if (known) return known;
    const cursor = new Cursor(this.group, book);
    this.#byBook.set(book, cursor);
    this.all.push(cursor);
    return cursor;
  }

  at(topic: string, partition: number): Cursor {
    return this.in(this.log.of(topic, partition));
  }

  of(member: Member): Cursor[] {
    return this.all.filter(({ owner }) => owner === member);
  }
}
