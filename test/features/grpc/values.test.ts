import { Item, loadContract, type Operation } from 'choreo-rehearsal';
import { fixtureMethods, read, VALUE_FIXTURES, written } from './message-bytes';

const TYPE = 'type.googleapis.com/';
let methods: Record<string, Operation>;

beforeAll(async () => {
  methods = await fixtureMethods();
});

const bytes = (hex: string): Buffer => Buffer.from(hex.replaceAll(' ', ''), 'hex');
const sent = (method: string, value: unknown): unknown =>
  read(methods[method], written(methods[method], value)).value;
const problems = (method: string, value: unknown): string[] =>
  methods[method].validate('request', value).map(({ path, message }) => `${path} ${message}`.trim());

describe('a value and its bytes', () => {
  test.each([
    ['Scalar', { an_int32: -1 }, '18 ffffffffffffffffff01'],
    ['Scalar', { an_int64: 9007199254740991 }, '20 ffffffffffffff0f'],
    ['Scalar', { an_int64: '9007199254740993' }, '20 8180808080808010'],
    ['Scalar', { an_int64: '-9223372036854775808' }, '20 80808080808080808001'],
    ['Scalar', { a_uint64: '18446744073709551615' }, '30 ffffffffffffffffff01'],
    // No double is this number, but one prints as it.
    ['Scalar', { a_fixed64: 1700000000123456800 }, '51 20cd853dfe9c9717'],
    ['Scalar', { a_sint64: -2 }, '40 03'],
    ['Scalar', { a_float: 0.1 }, '15 cdcccc3d'],
    ['Scalar', { a_float: 3.4028235e38 }, '15 ffff7f7f'],
    ['Scalar', { a_double: -0 }, '09 0000000000000080'],
    ['Scalar', { a_double: NaN }, '09 000000000000f87f'],
    ['Scalar', { a_string: '\ufeff\ufffd' }, '72 06 efbbbfefbfbd'],
    ['Scalar', { some_bytes: bytes('00ff') }, '7a 02 00ff'],
    ['Scalar', { last: 1 }, 'f8ffffff0f 01'],
    ['Place', { order_id: 0, state: 'STATE_UNSPECIFIED', lines: [], customer_email: '' }, ''],
    ['Place', { priority: 0, gift: { sku: '', quantity: 0 }, on_account: false }, '2000 2a00 4000'],
    ['Place', { state: 'OPEN' }, '10 01'],
    ['Place', { state: 7 }, '10 07'],
    ['List', { int32s: [1, 2], doubles: [2] }, '0a 02 0102 29 0000000000000040'],
    ['Map', { by_bool: { false: 0 } }, '62 04 0800 1000'],
    ['Map', { by_sint64: { '-1': '1970-01-01T00:00:00Z' } }, '3a 04 0801 1200'],
    ['Modern', { subject: '', enclosed: { subject: '' } }, '1a00 23 1a00 24'],
    [
      'Old',
      { parcel_id: 0, to: { postal_code: '' }, stamp: {}, '[old.note]': 'a' },
      '0800 12020a00 3b3c a2060161',
    ],
    ['Time', '1969-12-31T23:59:59.000000001Z', '08 ffffffffffffffffff01 10 01'],
    ['Know', { took: '-0.5s' }, '12 0b 10 80b6ca91feffffffff01'],
    ['Know', { an_int32: 0, anything: null }, '2a020800 6a00'],
    ['Wrap', 5, '08 05'],
    ['Json', { a: [true] }, '0a0b 0a0161 1206 3204 0a02 2001'],
    ['Pack', {}, ''],
    ['Pack', { '@type': 'a/b.C', value: bytes('ff') }, '0a05 612f622e43 1201 ff'],
  ])('%s: %j', (method, value, hex) => {
    expect(written(methods[method], value)).toBe(hex.replaceAll(' ', ''));
    expect(read(methods[method], hex)).toMatchObject({ value, violations: [] });
  });

  test('only a field without presence has a key when it is absent', () => {
    expect(sent('Place', {})).toStrictEqual({
      order_id: 0,
      state: 'STATE_UNSPECIFIED',
      lines: [],
      customer_email: '',
    });
    expect(sent('Modern', { subject: 'a' })).toStrictEqual({
      copies: 0,
      subject: 'a',
      replies: [],
      packed: [],
      loose: [],
      speed: 'SPEED_UNSPECIFIED',
    });
    expect(sent('Old', { parcel_id: 1, to: { postal_code: 'a' } })).not.toHaveProperty('weight');
  });

  test('`__proto__` stays data, as a field and as a key', () => {
    const tree = JSON.parse('{"__proto__":"a","named":{"__proto__":{"constructor":"b"}}}');

    const value = sent('Grow', tree) as { named: object };

    expect(Object.entries(value)).toContainEqual(['__proto__', 'a']);
    expect(Object.entries(value.named)).toEqual([
      ['__proto__', expect.objectContaining({ constructor: 'b' })],
    ]);
    expect(Object.getPrototypeOf(value.named)).toBe(Object.prototype);
    expect(written(methods.Grow, {})).toBe('');
  });
});

describe('other forms of input', () => {
  class Line {
    sku = 'TEA';
  }

  test.each([
    ['Place', { orderId: 7n, mail: 'a' }, { order_id: 7, customer_email: 'a' }],
    ['Place', { order_id: '7', state: 2, gift: null }, { order_id: 7, state: 'SHIPPED' }],
    ['Place', { state: 'STARTED' }, { state: 'OPEN' }],
    [
      'Place',
      { lines: [new Line(), Item.fromValue({ quantity: 1 })] },
      { lines: [{ sku: 'TEA' }, { quantity: 1 }] },
    ],
    ['Scalar', { some_bytes: 'AP8=' }, { some_bytes: bytes('00ff') }],
    ['Map', { by_int64: new Map([[5n, 'LOST']]) }, { by_int64: { 5: 'LOST' } }],
    ['Know', { at: new Date(-1) }, { at: '1969-12-31T23:59:59.999Z' }],
    ['Know', { at: '2030-01-01T01:00:00.5+01:00' }, { at: '2030-01-01T00:00:00.500Z' }],
    [
      'Know',
      { at: { seconds: '60' }, took: { seconds: 1, nanos: 5e8 } },
      { at: '1970-01-01T00:01:00Z', took: '1.5s' },
    ],
    ['Know', { a_string: { value: 'a' } }, { a_string: 'a' }],
    [
      'Pack',
      { '@type': 'kinds.Order.Line', sku: 'a' },
      { '@type': `${TYPE}kinds.Order.Line`, sku: 'a', quantity: 0 },
    ],
    ['Pack', { '@type': 'google.protobuf.Duration', value: '2.0s' }, { value: '2s' }],
    ['Pack', { '@type': 'google.rpc.RetryInfo', retryDelay: '1s' }, { retry_delay: '1s' }],
  ])('%s: %p', (method, input, value) => {
    expect(sent(method, input)).toMatchObject(value);
  });
});

describe('what other writers may send', () => {
  test.each([
    [
      'a list both packed and not',
      'List',
      '0801 0a020203 2a08 0000000000000040',
      { int32s: [1, 2, 3], doubles: [2] },
    ],
    ['a field twice', 'Place', '0801 0802', { order_id: 2 }],
    ['a message in two parts', 'Place', '2a030a0161 2a021002', { gift: { sku: 'a', quantity: 2 } }],
    ['a time in two parts', 'Know', '0a020801 0a021001', { at: '1970-01-01T00:00:01.000000001Z' }],
    ['a required field in a later part', 'Old', '0801 1200 12030a0161', { to: { postal_code: 'a' } }],
    [
      'a oneof that changes and changes back',
      'Place',
      '3a030a0161 4001 3a021002',
      { barter: { sku: '' }, on_account: undefined },
    ],
    [
      'an entry backwards, and an empty one',
      'Map',
      '0a06 120162 0a0161 1200',
      { labels: { a: 'b' }, by_int32: { 0: { sku: '' } } },
    ],
  ])('%s', (_, method, hex, fields) => {
    const { value, violations } = read(methods[method], hex);

    expect(violations).toEqual([]);
    expect({ on_account: undefined, ...(value as object) }).toMatchObject(fields);
  });

  test('unknown fields are no violation, and are written back', () => {
    const { value, violations } = read(methods.Place, '7801 0805 2a02 7802 7b 0801 7c');

    expect(violations).toEqual([]);
    expect(value).toMatchObject({ '#unknown': bytes('7801 7b08017c'), gift: { '#unknown': bytes('7802') } });
    expect(written(methods.Place, { ...(value as object), order_id: 6 })).toBe('08062a02780278017b08017c');
    expect(written(methods.Time, read(methods.Time, '0801 7801').value)).toBe('08017801');
  });
});

describe('a message that breaks its contract', () => {
  test.each([
    ['Place', '1a02 0801', 'lines[0].sku', 'must come as bytes with a length, but came as a varint'],
    ['Map', '0a06 0a0161 1201ff', 'labels.a', 'is not valid UTF-8'],
    ['Old', '0801 1200', 'to.postal_code', 'is required, but missing'],
    ['Modern', '1a00 4009', 'colour', 'must be one of "WHITE", "BLUE", but got 9'],
    ['Know', '0a06 10 8094ebdc03', 'at', expect.stringContaining('must be a time in the years 1 to 9999')],
    ['Pack', `0a0c ${Buffer.from('/kinds.Order').toString('hex')} 1201 08`, 'order_id', 'is cut short'],
  ])('%s: %s is read all the same', (method, hex, path, message) => {
    const { value, violations } = read(methods[method], hex);

    expect(value).toBeDefined();
    expect(violations).toEqual([{ path, message }]);
  });

  test.each([
    ['Place', '1a00 1a03 0a0561', 'lines[1].sku is cut short: it has 1 of its 5 bytes'],
    ['Place', '2a01 10 0801', 'gift.quantity is cut short'],
    ['Scalar', '09 0000', 'a_double is cut short'],
    ['List', '22 05 0000000000', 'floats[1] is cut short'],
    ['Scalar', '20 ffffffffffffffffffff01', 'an_int64 has a varint of more than 10 bytes'],
    ['Scalar', '72 ffffffff7f', 'a_string has a tag or a length of more than 32 bits'],
    ['Scalar', '00', 'the message has a field with the number 0'],
    ['Scalar', '0f', 'the message has the wire type 7, which does not exist'],
    ['Modern', '23 2c', 'enclosed ends the group 5, which is not open'],
  ])('%s: %s is no message', (method, hex, reason) => {
    expect(read(methods[method], hex)).toEqual({
      value: undefined,
      violations: [{ path: expect.any(String), message: expect.stringContaining(`: ${reason}.`) }],
    });
  });

  test('nesting stops at the limit, in both directions', async () => {
    const shallow = await loadContract(`${VALUE_FIXTURES}/kinds.proto`, { limits: { maxDepth: 3 } });
    const tooDeep = { message: expect.stringContaining('Raise limits.maxDepth') };
    const ring = { left: {}, right: {} };
    ring.left = ring.right = ring;

    expect(read(shallow.operation('Grow'), '0a02 0a00').violations).toEqual([]);
    expect(read(shallow.operation('Grow'), '0a04 0a02 0a00').violations).toMatchObject([tooDeep]);
    expect(read(methods.Grow, '7b'.repeat(100_000)).violations).toMatchObject([tooDeep]);
    expect(methods.Grow.validate('request', ring)).toMatchObject([tooDeep]);
  });
});

describe('wrong input', () => {
  test.each([
    ['Place', { lnes: [] }, 'lnes is not a field here. Did you mean "lines"?'],
    [
      'Place',
      { payment: {} },
      'payment is not a field here, but a oneof. Give one of its fields: voucher, barter, on_account.',
    ],
    [
      'Place',
      { voucher: '', on_account: true },
      'on_account cannot be set beside "voucher": both are of the oneof "payment"',
    ],
    ['Place', { order_id: 1, orderId: 1 }, 'order_id is given twice, also as "orderId"'],
    [
      'Place',
      { state: 'SHIPED' },
      expect.stringMatching(/^state must be one of .* Did you mean "SHIPPED"\?$/),
    ],
    ['Place', { lines: {} }, 'lines must be an array, but got {}'],
    ['Place', { lines: [null] }, 'lines[0] must be an object, but got null'],
    ['Place', 'tea', 'must be an object, but got "tea"'],
    ['Scalar', { an_int32: 2 ** 31 }, 'an_int32 must be at most 2147483647, but got 2147483648'],
    ['Scalar', { an_int32: '1' }, 'an_int32 must be an integer, but got "1"'],
    ['Scalar', { an_int64: 1.5 }, 'an_int64 must be an integer, but got 1.5'],
    [
      'Scalar',
      { an_int64: 2 ** 63 },
      'an_int64 must be at most 9223372036854775807, but got 9223372036854776000',
    ],
    ['Scalar', { a_uint64: -1 }, 'a_uint64 must be at least 0, but got -1'],
    ['Scalar', { a_float: 1e39 }, 'a_float must be at most 3.4028235e+38, but got 1e+39'],
    ['Scalar', { a_string: '\ud83c' }, 'a_string has half of a surrogate pair, which UTF-8 cannot hold'],
    ['Scalar', { some_bytes: 'tea' }, 'some_bytes must be a Buffer, or text in base64, but got "tea"'],
    ['Map', { by_int32: { '01': {} } }, 'by_int32.01 is a key that must be an integer, but got "01"'],
    ['Map', { by_int64: { '01': 'OPEN' } }, 'by_int64.01 is a key that must be an integer, but got "01"'],
    ['Map', { by_bool: { yes: 1 } }, 'by_bool.yes is a key that must be a boolean, but got "yes"'],
    ['Know', { at: '2030-02-30T00:00:00Z' }, expect.stringMatching(/^at must be a Date, or a time such as/)],
    ['Know', { at: new Date(2 ** 52) }, expect.stringMatching(/^at must be a time in the years 1 to 9999/)],
    ['Know', { took: 1500 }, "took must be a duration such as '1.5s', but got 1500"],
    ['Know', { settings: { a: [1n] } }, 'settings.a[0] must be a value that JSON can hold, but got 1n'],
    ['Know', { a_bool: 1 }, 'a_bool must be a boolean, but got 1'],
    ['Know', { extra: { sku: 'a' } }, 'extra.@type is required, and must name the type of the other fields'],
    [
      'Know',
      { extra: { '@type': 'kinds.Ordr', state: 1 } },
      expect.stringContaining('Did you mean "kinds.Order"?'),
    ],
    [
      'Know',
      { extra: { '@type': 'kinds.Order', stat: 1 } },
      'extra.stat is not a field here. Did you mean "state"?',
    ],
    ['Modern', { subject: '', colour: 3 }, 'colour must be one of "WHITE", "BLUE", but got 3'],
  ])('%s: %p', (method, value, problem) => {
    expect(problems(method, value)).toEqual([problem]);
  });

  test('every violation is listed, and the message can be sent all the same', () => {
    const parcel = { parcel_id: 1, weight: 'heavy', size: 9 };

    expect(problems('Old', parcel)).toEqual([
      'to is required, but missing',
      'size must be one of "SMALL", "LARGE", but got 9',
      'weight must be an integer, but got "heavy"',
    ]);
    expect(written(methods.Old, parcel, 'request', false)).toBe('0801180922056865617679');
  });
});
