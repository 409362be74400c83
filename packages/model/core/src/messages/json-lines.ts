import type { Headers } from './message-parts';

const JSON_LINES = /ndjson|jsonl|json-seq|stream\+json/i;

/** Whether a body of this type has one JSON value on each line. */
export function holdsJsonLines(headers: Headers): boolean {
  return JSON_LINES.test(String(headers['content-type']));
}

/** The values of the lines that are JSON. In RFC 7464, each starts with a record separator. */
export function jsonLinesIn(text: string): unknown[] {
  return text.split('\n').flatMap((line) => {
    try {
      return [JSON.parse(line.replace('\x1e', '')) as unknown];
    } catch {
      return [];
    }
  });
}
