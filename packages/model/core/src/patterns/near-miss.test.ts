import { citedBy, hasMessage, hasMessagesInOrder, Trace, type MessagePattern } from '../index';

const trace = Trace.from([
  { from: 'test', to: 'shop', operation: 'buy', body: { password: 'one-secret' } },
  { from: 'shop', to: 'bank', operation: 'pay', body: { amount: 5 } },
]);

test.each<[MessagePattern, number[]]>([
  [{ operation: 'pay', body: { amount: 6 } }, [2]],
  [{ operation: 'pay', to: 'shop' }, [2]],
  [{ to: 'bank', body: { amount: 6 } }, [2]],
  [{ operation: 'refund' }, []],
  [{ from: 'bank' }, []],
])('the lack of %j blames the messages %j', async (pattern, ids) => {
  const waited = await trace.waitFor(pattern).catch(citedBy);

  for (const blamed of [
    hasMessage(trace, pattern).blamed!(),
    hasMessagesInOrder(trace, [pattern]).blamed!(),
    waited,
  ])
    expect(blamed).toMatchObject(ids.map((id) => ({ id })));
});

test('too few calls of one operation are not blamed on a call of another', () => {
  expect(hasMessage(trace, { operation: 'buy' }, 2).blamed!()).toEqual([]);
});

test('two values that print alike are said to differ in a secret', () => {
  expect(hasMessage(trace, { body: { password: 'other-secret' } }).message()).toContain(
    'received "[redacted]"\n    (they differ in a secret, which is hidden)',
  );
});
