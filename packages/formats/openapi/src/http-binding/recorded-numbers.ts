import { getField, isPlainObject, loadDependency, mapFields, REDACTED } from '@rehearsal/support';

const STRING_OR_BARE_MARKER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\[redacted\][-+.\deE]*/g;
const HIDDEN_NUMBER = `${REDACTED} number`;
const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?$/i;

/** A marker in place of a number has no quotes, and so is not JSON. */
function parsable(recorded: string): string {
  return recorded.replace(STRING_OR_BARE_MARKER, (token) =>
    token.startsWith('"') ? token : `"${HIDDEN_NUMBER}"`,
  );
}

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
    if (original === HIDDEN_NUMBER && typeof value === 'string')
      return new LosslessNumber(JSON_NUMBER.test(value) ? value : `1${value.replace(/\D/g, '').slice(0, 8)}`);
    if (!(original instanceof LosslessNumber)) return value;
    // Another number is a stand-in for one that only the recorded value hides.
    return Number(String(value)) === Number(original.value) ? original : value;
  };
  try {
    return stringify(merge(read(written), read(parsable(recorded)))) ?? written;
  } catch {
    return written; // What was recorded is not JSON.
  }
}
