import { element, MANY, orderOf, restriction, simpleType } from '../schema-text';
import type { Construct } from './construct';

interface Texts {
  readonly both: readonly (readonly [unknown, string])[];
  readonly read?: readonly (readonly [string, unknown])[];
  readonly written?: readonly (readonly [unknown, string])[];
  /** Values and texts, each with the start of its violation. */
  readonly refused?: readonly (readonly [unknown, string])[];
  readonly invalid?: readonly (readonly [string, string])[];
}

/** A case for one field `v`, of a built-in type or of a definition. */
function simple(name: string, texts: Texts, definition?: string): Construct {
  const xml = (text: string): string => `<v>${text}</v>`;
  return {
    name,
    schema: orderOf(element('v', definition === undefined ? name : simpleType(definition))),
    both: texts.both.map(([v, text]) => [{ v }, xml(text)]),
    read: texts.read?.map(([text, v]) => [xml(text), { v }]),
    written: texts.written?.map(([v, text]) => [{ v }, xml(text)]),
    refused: texts.refused?.map(([v, problem]) => [{ v }, `v: ${problem}`]),
    invalid: texts.invalid?.map(([text, problem]) => [xml(text), `v: ${problem}`]),
  };
}

/** A case whose valid texts are their own values. */
function verbatim(
  name: string,
  valid: string[],
  invalid: string[],
  problem: string,
  definition?: string,
): Construct {
  const wrong = invalid.map((text) => [text, problem] as const);
  return simple(
    name,
    { both: valid.map((text) => [text, text]), refused: wrong, invalid: wrong },
    definition,
  );
}

const pattern = (written: string | string[], valid: string[], invalid: string[]): Construct =>
  verbatim(
    `the pattern ${String(written)}`,
    valid,
    invalid,
    'must match the pattern',
    restriction('string', { pattern: written }),
  );

const MOMENT = new Date('2030-01-31T09:30:00Z');

export const SIMPLE_TYPES: readonly Construct[] = [
  simple('string', {
    both: [
      [' a\r\n<&]]>😀 ', ' a&#13;\n&lt;&amp;]]&gt;😀 '],
      ['007', '007'],
      ['', ''],
    ],
    refused: [
      ['a\0', 'has the character U+0000 at position 1, which XML cannot hold'],
      ['\uD800', 'has the character U+D800'],
    ],
  }),
  simple('token', { both: [['a b', 'a b']], read: [[' a \n b ', 'a b']] }),
  simple('normalizedString', { both: [[' a ', ' a ']], read: [['a\tb', 'a b']] }),
  simple('boolean', {
    both: [[false, 'false']],
    read: [
      ['1', true],
      [' 0 ', false],
    ],
    refused: [['true', 'expected true or false']],
    invalid: [['True', 'expected true or false']],
  }),
  simple('int', {
    both: [[-2147483648, '-2147483648']],
    read: [
      ['-0', 0],
      ['+007', 7],
    ],
    refused: [
      [2147483648, 'must be at most 2147483647'],
      [1.5, 'expected an integer, but got 1.5'],
      [NaN, 'expected an integer, but got NaN'],
    ],
    invalid: [
      ['1.0', 'expected an integer'],
      ['1e3', 'expected an integer'],
      ['0x10', 'expected an integer'],
    ],
  }),
  simple('unsignedByte', {
    both: [[255, '255']],
    invalid: [
      ['-1', 'must be at least 0'],
      ['256', 'must be at most 255'],
    ],
  }),
  simple('long', {
    both: [
      [9007199254740991, '9007199254740991'],
      ['9007199254740993', '9007199254740993'],
      ['-9223372036854775808', '-9223372036854775808'],
    ],
    read: [['+09007199254740993', '9007199254740993']],
    written: [
      [9007199254740993n, '9007199254740993'],
      ['12', '12'],
    ],
    invalid: [['9223372036854775808', 'must be at most 9223372036854775807']],
  }),
  simple('integer', { both: [[1e21, '1000000000000000000000']] }),
  simple('decimal', {
    both: [
      [0.1, '0.1'],
      [1e-7, '0.0000001'],
      ['12345678901234567.89', '12345678901234567.89'],
    ],
    read: [
      ['4.50', 4.5],
      ['.5', 0.5],
      ['5.', 5],
      ['+12345678901234567.890', '12345678901234567.890'],
    ],
    written: [['4.50', '4.50']],
    refused: [[Infinity, 'expected a decimal number']],
    invalid: [
      ['1e3', 'expected a decimal number'],
      ['4,5', 'expected a decimal number'],
    ],
  }),
  simple('double', {
    both: [
      [Infinity, 'INF'],
      [-Infinity, '-INF'],
      [NaN, 'NaN'],
      [-0, '-0'],
      [1e21, '1e+21'],
    ],
    read: [
      ['1.5E3', 1500],
      ['0.12345678901234567890', 0.12345678901234568],
    ],
    invalid: [['Infinity', 'expected a number']],
  }),
  simple('float', { both: [[0.1, '0.1']] }),
  simple('base64Binary', {
    both: [
      [Buffer.from('hello'), 'aGVsbG8='],
      [Buffer.alloc(0), ''],
    ],
    read: [['aGVs\n bG8=', Buffer.from('hello')]],
    written: [[new Uint8Array([0, 255]), 'AP8=']],
    invalid: [['aGVsbG8', 'expected bytes']],
  }),
  simple('hexBinary', {
    both: [[Buffer.from([0, 171]), '00AB']],
    read: [['ab', Buffer.from([171])]],
    invalid: [['abc', 'expected bytes']],
  }),
  simple('QName', {
    both: [['{urn:b}x', 'b:x']],
    read: [['x', '{urn:a}x']],
    invalid: [['none:x', 'expected a qualified name']],
  }),
  simple('dateTime', {
    both: ['2030-01-31T09:30:00', '2030-01-31T09:30:00.120-03:00', '2030-01-31T24:00:00Z'].map((text) => [
      text,
      text,
    ]),
    written: [[MOMENT, '2030-01-31T09:30:00.000Z']],
    refused: [[new Date(NaN), 'expected a date and time']],
    invalid: [['2030-01-31 09:30:00', 'expected a date and time such as "2030-01-31T09:30:00Z"']],
  }),
  simple('date', {
    both: [['2028-02-29+14:00', '2028-02-29+14:00']],
    written: [[MOMENT, '2030-01-31']],
    invalid: [
      ['2100-02-29', 'expected a date'],
      ['2030-04-31', 'expected a date'],
    ],
  }),
  verbatim('time', ['09:30:00Z'], ['9:30:00', '09:30', '09:60:00'], 'expected a time'),
  verbatim('gYearMonth', ['2030-01'], ['2030-13'], 'expected a year and month'),
  verbatim('gMonthDay', ['--02-29'], ['--02-30'], 'expected a month and day'),
  verbatim('duration', ['P1Y2M3DT4H5M6.7S', '-PT0S'], ['P', 'P1DT', 'P1S'], 'expected a duration'),
  verbatim('NCName', ['a-1', 'é'], ['1a', 'a:b', ''], 'expected an XML name'),
  verbatim('language', ['pt-BR'], ['pt_BR'], 'expected a language tag'),
  verbatim('anyURI', ['urn:x', '../a?b#c', ''], ['%zz'], 'expected a URI'),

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
