import { Item, Trace, UsageError, type MessagePattern } from 'choreo-rehearsal';

const lines = [
  { name: 'milk', quantity: 2 },
  { name: 'tea', quantity: 1 },
];
const trace = Trace.from([
  { from: 'shop', to: 'store', operation: 'order', headers: { 'X-Try': '1' }, body: { id: 1, lines } },
  { kind: 'fault', status: 500, body: { code: 'Server' } },
  { from: 'shop', to: 'store', operation: 'order', body: { id: 2, lines: [], note: null } },
  { kind: 'response', status: 200, body: { total: '12345678901234567.89', at: '2030-02-01T09:00:00-03:00' } },
  { kind: 'event', to: 'audit', operation: 'ordered', body: { photo: Buffer.from([0, 255]) } },
]);

test.each<[string, MessagePattern, number[]]>([
  ['no kind means requests and events', {}, [1, 3, 5]],
  ['two tries count as two', { operation: 'order' }, [1, 3]],
  [
    'a reply has the operation and the parties of its request',
    { kind: 'fault', operation: 'order', to: 'shop' },
    [2],
  ],
  ['a status implies a reply', { status: 200 }, [4]],
  ['answers takes a pattern', { answers: { body: { id: 2 } } }, [4]],
  ['or a message', { answers: trace.messages[0]! }, [2]],
  ['an unknown sender', { from: undefined }, [5]],
  ['headers in any case', { headers: { 'x-TRY': '1' } }, [1]],
  ['objects by the fields given', { body: { lines: [{ name: 'milk' }, {}] } }, [1]],
  ['arrays in full', { body: { lines: [{ name: 'milk' }] } }, []],
  ['and in order', { body: { lines: [{ name: 'tea' }, { name: 'milk' }] } }, []],
  ['an empty array', { body: { lines: [] } }, [3]],
  ['null is not absence', { body: { note: null } }, [3]],
  ['absence is not null', { operation: 'order', body: { note: undefined } }, [1]],
  ['a string is not a number', { body: { id: '1' } }, []],
  ['inherited names are absent', { body: { constructor: expect.anything() } }, []],
  ['asymmetric matchers', { body: { lines: expect.arrayContaining([lines[1]]) } }, [1]],
  ['a global regular expression, each time', { operation: /^order/g }, [1, 3, 5]],
  ['a function', { body: { id: (id: number) => id > 1 } }, [3]],
  ['long decimals by value', { kind: 'response', body: { total: '12345678901234567.890' } }, [4]],
  ['a date by its instant', { kind: 'response', body: { at: new Date('2030-02-01T12:00:00Z') } }, [4]],
  ['bytes', { body: { photo: Buffer.from([0, 255]) } }, [5]],
  ['an item', { body: Item.fromValue({ id: 2 }) }, [3]],
])('%s', (_, pattern, ids) => {
  expect(trace.filter(pattern).messages.map(({ id }) => id)).toEqual(ids);
});

test('a function for the body is not run on other operations, whose bodies it does not expect', () => {
  const body = (order: { lines: unknown[] }): boolean => order.lines.length > 5;
  return expect(trace.waitFor({ operation: 'order', body })).rejects.toThrow('No message matched');
});

test.each([
  [{ operaton: 'order' }, 'A pattern has no field "operaton". Did you mean "operation"?'],
  [{ orderId: 1 }, 'The payload\'s fields go under "body".'],
  [{ kind: 'respnse' }, 'There is no kind of message "respnse". Did you mean "response"?'],
  [{ outcome: 'droped' }, 'There is no outcome "droped". Did you mean "dropped"?'],
  [{ answers: { too: 'store' } }, 'Did you mean "to"?'],
  ['order', 'A pattern is an object such as { operation: "pay" }, not "order".'],
])('the pattern %j is refused', (pattern, words) => {
  expect(() => trace.filter(pattern as MessagePattern)).toThrow(UsageError);
  expect(() => trace.filter(pattern as MessagePattern)).toThrow(words);
});

test('a trace written by hand is checked', () => {
  expect(() => Trace.from([{ operaton: 'a' } as object])).toThrow(
    'Message 1 of Trace.from has no option "operaton"',
  );
  expect(() => Trace.from([{ kind: 'response', answers: 1 }])).toThrow('answers 1, which is not before it');
});
