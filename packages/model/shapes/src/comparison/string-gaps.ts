import { formatValue } from '@rehearsal/support';
import type { Range } from '../content-model';
import { isRestrictingFormat } from '../generation/formatted-text';
import { lengthsMatching } from '../generation/text-matching';
import type { NumberShape, StringShape } from '../shape';
import { countGaps, gap, type Gap } from './gap';
import { findWitness } from './witness';

/** The next wider format of each. */
const WIDER_FORMATS = new Map(
  Object.entries({
    ID: 'NCName',
    IDREF: 'NCName',
    ENTITY: 'NCName',
    language: 'NCName',
    NCName: 'QName',
    QName: 'Name',
    Name: 'NMTOKEN',
    dateTimeStamp: 'dateTime',
    dayTimeDuration: 'duration',
    yearMonthDuration: 'duration',
    url: 'uri',
    uri: 'uri-reference',
    'uri-reference': 'iri-reference',
    iri: 'iri-reference',
    email: 'idn-email',
    hostname: 'idn-hostname',
    int32: 'int64',
  }),
);

function isWithinFormat(format: string | undefined, wide: string): boolean {
  return format !== undefined && (format === wide || isWithinFormat(WIDER_FORMATS.get(format), wide));
}

function lengthsOf({ minLength = 0, maxLength = Infinity, patterns = [] }: StringShape): Range {
  return patterns
    .map(lengthsMatching)
    .reduce(([a, b], [c, d]) => [Math.max(a, c), Math.min(b, d)], [minLength, maxLength]);
}

/** A pattern that only `wide` has is a gap if a value of `narrow` can be found that breaks it. */
export function patternGaps(narrow: StringShape | NumberShape, wide: StringShape | NumberShape): Gap[] {
  const own = new Set(narrow.patterns?.map(({ source }) => source));
  return (wide.patterns ?? []).flatMap((pattern) => {
    const witness = own.has(pattern.source)
      ? undefined
      : findWitness(narrow, (value) => !pattern.test(String(value)));
    return witness ? [gap(formatValue(witness.value, 40), `requires a match of /${pattern.source}/`)] : [];
  });
}

export function stringGaps(narrow: StringShape, wide: StringShape): Gap[] {
  if (isRestrictingFormat(wide.format) && !isWithinFormat(narrow.format, wide.format)) {
    const allows = isRestrictingFormat(narrow.format) ? `the format ${narrow.format}` : 'text in any format';
    return [gap(allows, `requires the format ${wide.format}`)];
  }
  const lengthGaps = countGaps(
    lengthsOf(narrow),
    [wide.minLength ?? 0, wide.maxLength ?? Infinity],
    'characters',
  );
  return [...lengthGaps, ...patternGaps(narrow, wide)];
}
