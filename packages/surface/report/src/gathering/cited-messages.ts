import { stripVTControlCharacters } from 'node:util';
import { citedBy, type Message } from '@rehearsal/core';
import { textOf } from './failure-text';

/** A shorter text turns up in a failure by chance. */
const SHORTEST_QUOTATION = 6;
/** A test runner may cut a long one. */
const LONGEST_QUOTATION = 300;

/** A test runner colours, indents and escapes what it quotes, and marks its blanks. */
function bare(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\p{L}\p{N}]+/gu, '');
}

/**
 * The messages that a test's failures speak of. A failure that only repeats the text of an error, as that of
 * `.not.toThrow()` does, speaks of the same messages as the latest such error.
 * @param made The errors that cited messages in the course of the test.
 */
export function citedMessages(thrown: readonly unknown[], made: readonly Error[]): Message[] {
  return thrown.flatMap((failure) => {
    const own = citedBy(failure);
    if (own.length > 0) return own;
    const text = bare(textOf(failure));
    const isQuoted = ({ message }: Error): boolean => {
      const quotation = bare(message).slice(0, LONGEST_QUOTATION);
      return quotation.length >= SHORTEST_QUOTATION && text.includes(quotation);
    };
    return citedBy(made.findLast(isQuoted));
  });
}
