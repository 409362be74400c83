import { element, MANY, orderOf, restriction, simpleType } from '../schema-text';
import type { Construct } from './construct';
import { simple, verbatim } from './simple-case';

const pattern = (written: string | string[], valid: string[], invalid: string[]): Construct =>
  verbatim(
    `the pattern ${String(written)}`,
    valid,
    invalid,
    'must match the pattern',
    restriction('string', { pattern: written }),
  );

export const SIMPLE_TYPES: readonly Construct[] = [
  simple(
    'an enumeration',
    {
      both: [['RED', 'RED']],
      refused: [['red', 'must be one of "RED", "GREEN", but got "red". Did you mean "RED"?']],
    },
    restriction('string', { enumeration: ['RED', 'GREEN'] }),
  ),
  simple(
    'an enumeration of numbers',
    { both: [[1.5, '1.5']], read: [['02.0', 2]], invalid: [['3', 'must be one of 1.5, 2']] },
    restriction('decimal', { enumeration: ['1.50', 2] }),
  ),
  verbatim(
    'lengths',
    ['ab', '😀😀😀'],
    ['😀', 'abcd'],
    'must have at',
    restriction('string', { minLength: 2, maxLength: 3 }),
  ),
  simple(
    'a length in bytes',
    { both: [[Buffer.from('ab'), '6162']], invalid: [['61', 'must have exactly 2 bytes, but has 1']] },
    restriction('hexBinary', { length: 2 }),
  ),
  simple(
    'bounds',
    {
      both: [
        [0.01, '0.01'],
        [5, '5'],
      ],
      invalid: [
        ['0', 'must be more than 0, but got 0'],
        ['5.0000000000000000001', 'must be at most 5'],
      ],
    },
    restriction('decimal', { minExclusive: 0, maxInclusive: 5 }),
  ),
  simple(
    'digits',
    {
      both: [[12.34, '12.34']],
      read: [['012.3400', 12.34]],
      invalid: [
        ['1.234', 'must have at most 2 digits after the point'],
        ['12345', 'must have at most 4 digits'],
      ],
    },
    restriction('decimal', { totalDigits: 4, fractionDigits: 2 }),
  ),
  verbatim(
    'a short span of dates',
    ['2071-03-02'],
    ['2071-03-01', '2071-03-04'],
    'must be',
    restriction('date', { minExclusive: '2071-03-01', maxExclusive: '2071-03-04' }),
  ),
  verbatim(
    'a short span of time',
    ['2030-01-01T13:30:00+01:00'],
    ['2030-01-01T12:30:00+01:00'],
    'must be more than',
    restriction('dateTime', { minExclusive: '2030-01-01T12:00:00Z', maxExclusive: '2030-01-01T13:00:00Z' }),
  ),
  verbatim(
    'a short span of durations',
    ['PT90S'],
    ['PT2M'],
    'must be less than PT2M',
    restriction('duration', { minExclusive: 'PT1M', maxExclusive: 'PT2M' }),
  ),
  simple(
    'collapsed white space',
    { both: [['a b', 'a b']], read: [[' a  b ', 'a b']] },
    restriction('string', { whiteSpace: 'collapse', maxLength: 3 }),
  ),
  simple(
    'a number with a pattern',
    { both: [[7, '007']], refused: [[1234, 'must match the pattern']] },
    restriction('int', { pattern: '\\d{3}' }),
  ),
  pattern('[A-Z]{2}\\d', ['AB1'], ['AB12', 'xAB1']),
  pattern(['a+', 'b+'], ['aa', 'b'], ['ab']),
  pattern('^a$', ['^a$'], ['a']),
  pattern('[a-z-[aeiou]]+', ['xyz'], ['xaz']),
  pattern('\\i\\c*', ['_a-1'], ['-a']),
  pattern('\\p{IsBasicLatin}\\p{Lu}\\w', ['aÉé'], ['éÉé', 'aÉ_']),
  pattern('[^\\s\\-][\\S ]', ['a '], ['-a', ' a']),

  simple(
    'a list',
    {
      both: [
        [[1, 2], '1 2'],
        [[], ''],
      ],
      read: [[' 1\n 2 ', [1, 2]]],
      refused: [
        [[1, 'x'], 'item 2: expected an integer'],
        ['1 2', 'expected a list'],
      ],
    },
    '<xs:list itemType="xs:int"/>',
  ),
  simple('NMTOKENS', {
    both: [[['a', 'b'], 'a b']],
    refused: [
      [[], 'must have at least 1 item'],
      [['a b'], 'item 1: expected a name token'],
    ],
  }),
  simple(
    'a union',
    {
      both: [
        [5, '5'],
        ['none', 'none'],
        [true, 'true'],
      ],
      invalid: [['all', 'fits no member of its union']],
    },
    `<xs:union memberTypes="xs:int xs:boolean">${simpleType(restriction('string', { enumeration: 'none' }))}</xs:union>`,
  ),
  {
    name: 'a repeated list, restricted in length',
    schema:
      simpleType('<xs:list itemType="xs:int"/>', 'name="Ints"') +
      orderOf(element('point', simpleType(restriction('a:Ints', { length: 2 })), MANY)),
    both: [
      [
        {
          point: [
            [1, 2],
            [3, 4],
          ],
        },
        '<point>1 2</point><point>3 4</point>',
      ],
    ],
    refused: [[{ point: [[1]] }, 'point[0]: must have exactly 2 items, but has 1']],
  },
  {
    name: 'facets over several steps',
    schema:
      simpleType(restriction('string', { pattern: '[a-c]*', minLength: 1 }), 'name="Base"') +
      orderOf(element('v', simpleType(restriction('a:Base', { pattern: '.{0,2}' })))),
    both: [[{ v: 'ab' }, '<v>ab</v>']],
    invalid: [
      ['<v>abc</v>', 'v: must match the pattern .{0,2}'],
      ['<v>x</v>', 'v: must match the pattern [a-c]*'],
      ['<v/>', 'v: must have at least 1'],
    ],
  },
];
