import { getField, isPlainObject, loadDependency, mapFields } from '@rehearsal/core';

/** The JSON `written`, with each number spelt as `recorded` has it in the same place. */
export function withRecordedNumbers(written: string, recorded: string): string {
  const { parse, stringify, LosslessNumber } =
    loadDependency<typeof import('lossless-json')>('lossless-json');
  const read = (text: string): unknown => parse(text, null, { onDuplicateKey: ({ newValue }) => newValue });
  const merge = (value: unknown, original: unknown): unknown => {
    if (Array.isArray(value))
      return value.map((entry, index) => merge(entry, getField(original, String(index))));
    if (isPlainObject(value))
      return mapFields(value, (field, name) => merge(field, getField(original, name)));
    if (!(original instanceof LosslessNumber)) return value;
    // Another number is a stand-in for one that only the recorded value hides.
    return Number(String(value)) === Number(original.value) ? original : value;
  };
  try {
    return stringify(merge(read(written), read(recorded))) ?? written;
  } catch {
    return written; // What was recorded is not JSON.
  }
}
