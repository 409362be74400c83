import { GrpcClient, GrpcMock, MockResponse } from 'choreo-rehearsal';
import { VALUE_FIXTURES } from './message-bytes';

const contract = `${VALUE_FIXTURES}/kinds.proto`;
const mock = new GrpcMock('kinds', contract, { fallback: 'sample', invalidRequests: 'allow' });
beforeAll(() => mock.start());
afterAll(() => mock.stop());
beforeEach(() => mock.reset());

test.each([
  ['Scalar', { a_string: 5 }, '70 05'],
  ['Scalar', { a_string: -1 }, '70 ffffffffffffffffff01'],
  ['Scalar', { a_string: { a: 1 } }, '73 74'],
  ['Scalar', { an_int32: 'a' }, '1a 01 61'],
  ['Scalar', { an_int32: 1.5 }, '19 000000000000f83f'],
  ['Scalar', { an_int32: 2 ** 31 }, '18 8080808008'],
  ['Scalar', { a_double: true }, '08 01'],
  ['Scalar', { colour: 1 }, 'f8e109 01'],
  ['List', { int32s: [1, 1.5, 2] }, '0a 02 0102 09 000000000000f83f'],
  ['List', { strings: 5 }, '38 05'],
  ['Map', { labels: { a: 5 } }, '0a 05 0a0161 1005'],
  ['Place', { state: 'X' }, '12 01 58'],
])('with validate: false, %s %j is sent, and not left out', async (method, value, hex) => {
  await using client = new GrpcClient(contract, { endpoint: mock.url, validate: false });

  await client.exchange(method, value);

  expect(mock.trace.messages[0]?.raw.subarray(5).toString('hex')).toBe(hex.replaceAll(' ', ''));
});

test('a pattern with two fields of a oneof is refused', () => {
  const choose = (body: object) => () => mock.returnFor('Place', new MockResponse().whenReceive(body));

  expect(choose({ voucher: 'a', on_account: true })).toThrow('on_account: is never there beside "voucher"');
  expect(choose({ voucher: undefined, on_account: true })).not.toThrow();
});

test("the hint for an Any's type begins with the contract's own", () => {
  const reply = new MockResponse().replyWith({ extra: { '@type': 'nothing' } });

  expect(() => mock.returnFor('Know', reply)).toThrow('Expected one of: kinds.');
});
