import type { Construct } from './construct';
import { simple, verbatim } from './simple-case';

const MOMENT = new Date('2030-01-31T09:30:00Z');

export const BUILT_IN_TYPES: readonly Construct[] = [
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
];
