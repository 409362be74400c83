import type { BinaryShape, NumberShape, StringShape } from '@rehearsal/shapes';
import { patternOf } from '../patterns/pattern';
import { countIn, textIn } from '../references/nodes';
import { numberRulesOf } from '../schema/number-rules';
import { isBinary } from '../schema/outline';
import type { Schema } from '../schema/schema';

const WIDE_FORMATS = /^(u?int64|long|decimal|big)/i;

export function lengthsOf(
  schema: Schema,
  what: 'Length' | 'Items',
): Pick<StringShape, 'minLength' | 'maxLength'> {
  const counts = (keyword: string): number[] => schema.all(keyword).flatMap((node) => countIn(node) ?? []);
  return {
    minLength: counts(`min${what}`).sort((a, b) => b - a)[0],
    maxLength: counts(`max${what}`).sort((a, b) => a - b)[0],
  };
}

export function stringShape(schema: Schema, carriesBytes: boolean): StringShape | BinaryShape {
  const lengths = lengthsOf(schema, 'Length');
  if (carriesBytes && isBinary(schema)) return { kind: 'binary', ...lengths };
  const patterns = schema.all('pattern').flatMap((source) => patternOf(textIn(source) ?? '', true) ?? []);
  const isBase64 = schema.first('contentEncoding') === 'base64';
  return {
    kind: 'string',
    ...lengths,
    format: isBase64 ? 'byte' : textIn(schema.first('format')),
    patterns: patterns.length > 0 ? patterns : undefined,
  };
}

/** Any JSON number is read exactly, but only one that the contract says may be wide is typed and generated so. */
export function numberShape(schema: Schema, integer: boolean): NumberShape {
  const { minimum, maximum, multiplesOf } = numberRulesOf(schema);
  const isWide =
    WIDE_FORMATS.test(textIn(schema.first('format')) ?? '') ||
    [minimum?.value, maximum?.value, ...(schema.values ?? [])].some(
      (known) => integer && Math.abs(Number(known)) > Number.MAX_SAFE_INTEGER,
    );
  return {
    kind: 'number',
    integer,
    precision: isWide ? 'exact' : 'small',
    minimum: minimum?.value,
    maximum: maximum?.value,
    minimumExcluded: minimum?.isExcluded,
    maximumExcluded: maximum?.isExcluded,
    multipleOf: multiplesOf[0],
  };
}
