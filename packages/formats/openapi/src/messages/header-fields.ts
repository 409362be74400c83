import type { Headers } from '@rehearsal/core';
import { isPlainObject } from '@rehearsal/support';

/** `given` over `standing`, whatever the case of their names. What is no object is left for validation to refuse. */
export function withGivenHeaders(standing: Headers, given: unknown = {}): unknown {
  if (!isPlainObject(given)) return given;
  const entries = [...Object.entries(standing), ...Object.entries(given)];
  return Object.fromEntries(
    entries.filter(([, value]) => value !== undefined).map(([name, value]) => [name.toLowerCase(), value]),
  );
}

/** From what `ParameterSet.write` gave. The length is the transport's to say. */
export function headersFrom(written: ReadonlyMap<string, string[]>): Record<string, string | string[]> {
  return Object.fromEntries(
    [...written]
      .filter(([name, texts]) => texts.length > 0 && name !== 'content-length')
      .map(([name, texts]) => [name, texts.length === 1 ? (texts[0] as string) : texts]),
  );
}
