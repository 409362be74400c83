import { inspect } from 'node:util';
import { Item, Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { failureOf } from '../../support/store-rig';

const add = { from: 'supermarket', to: 'registry', operation: 'addSupermarket' };
const trace = Trace.from([
  { from: 'customer', to: 'registry', operation: 'getList' },
  { ...add, body: { endpoint: 'http://127.0.0.1:4001/store?wsdl' } },
  { kind: 'response', body: { status: 'registered' } },
  { from: 'customer', to: 'registry', operation: 'getList' },
]);

const wording = async (assertion: () => void): Promise<string> => (await failureOf(assertion)).message;

describe('toHaveMessage', () => {
  test('passes and fails by the count', () => {
    const getList = { operation: 'getList' };
    for (const count of [
      undefined,
      2,
      { count: 2 },
      { atLeast: 2 },
      { atMost: 2 },
      { atLeast: 1, atMost: 3 },
    ])
      expect(trace).toHaveMessage(getList, count);
    for (const count of [0, 1, 3, { atLeast: 3 }, { atMost: 1 }])
      expect(trace).not.toHaveMessage(getList, count);
    expect({ trace }).toHaveMessage({ operation: 'pay' }, 0);
  });

  test('shows the closest message and a diff by field', async () => {
    const body = { endpoint: 'http://127.0.0.1:4001/store' };
    expect(await wording(() => expect(trace).toHaveMessage({ operation: add.operation, body }))).toBe(
      `No message matched { operation: "addSupermarket", body: { endpoint: "http://127.0.0.1:4001/store" } }.

Closest, of 4 recorded (#2, supermarket -> registry):
  body.endpoint
    expected "http://127.0.0.1:4001/store"
    received "http://127.0.0.1:4001/store?wsdl"`,
    );
  });

  test.each([
    [{ ...add, body: { endpont: 'x' } }, 'received nothing\n    (did you mean "endpoint"?)'],
    [{ operation: 'addSupermarkt' }, 'received "addSupermarket"'],
    [{ ...add, from: 'registry', to: 'supermarket', body: { status: 'registered' } }, 'without a kind'],
  ])('finds the slip in %j', async (pattern, words) => {
    expect(await wording(() => expect(trace).toHaveMessage(pattern))).toContain(words);
  });

  test('lists the messages that should not be there', async () => {
    const listed = '2 did:\n  #1 customer -> registry getList\n  #4 customer -> registry getList';
    expect(await wording(() => expect(trace).not.toHaveMessage({ from: 'customer' }))).toBe(
      `Expected no message to match { from: "customer" }, but ${listed}`,
    );
    expect(await wording(() => expect(trace).toHaveMessage({ from: 'customer' }, 1))).toBe(
      `Expected 1 message to match { from: "customer" }, but ${listed}`,
    );
  });

  test('says when nothing was recorded', async () => {
    expect(await wording(() => expect(new Trace()).toHaveMessage(add))).toContain(
      'No messages were recorded.',
    );
  });

  test('cannot pass by a slip, even when negated', async () => {
    expect(await wording(() => expect(trace).not.toHaveMessage({ too: 'x' } as object))).toContain('"to"?');
    expect(await wording(() => expect(Promise.resolve(trace)).not.toHaveMessage(add))).toContain(
      'await missing?',
    );
    expect(await wording(() => expect(trace).not.toHaveMessage(add, { times: 2 } as object))).toContain(
      'no option',
    );
  });
});

describe('toHaveMessagesInOrder', () => {
  const getList = { operation: 'getList' };

  test('lets others come between, and needs a message for each pattern', () => {
    expect(trace).toHaveMessagesInOrder([getList, add, getList]);
    expect(trace).toHaveMessagesInOrder(getList, getList);
    expect(trace).not.toHaveMessagesInOrder([add, add]);
  });

  test('says how far it got', async () => {
    const message = await wording(() =>
      expect(trace).toHaveMessagesInOrder(getList, getList, { from: add.from }),
    );
    expect(message).toContain('No message after #4 matched pattern 3 of 3, { from: "supermarket" }.');
    expect(message).toContain('It is matched only earlier, by:\n  #2 supermarket -> registry addSupermarket');
    expect(await wording(() => expect(trace).not.toHaveMessagesInOrder(add, getList))).toContain(
      'but they did:',
    );
  });
});

describe('an item', () => {
  const item = Item.fromXml(
    '<order xmlns="urn:a" id="7"><line>milk</line><line> tea </line><pin>1234</pin></order>',
  );

  test('is matched by a part of its value', async () => {
    expect(item).toMatchItem({ '@id': '7' });
    expect(trace.messages[2]).toMatchItem({ status: expect.any(String) });
    expect(await wording(() => expect(item).toMatchItem({ line: ['milk', 'tea'] }))).toBe(
      'order does not match { line: ["milk", "tea"] }.\n\n  line[1]\n    expected "tea"\n    received " tea "',
    );
    expect(await wording(() => expect(item).not.toMatchItem({}))).toContain('not to match {}');
  });

  test('equals another whatever the prefixes, but not in another namespace', () => {
    expect(Item.fromXml('<a:id xmlns:a="urn:a">1</a:id>')).toEqual(Item.fromXml('<id xmlns="urn:a">1</id>'));
    expect(Item.fromXml('<id xmlns="urn:b">1</id>')).not.toEqual(Item.fromXml('<id xmlns="urn:a">1</id>'));
  });

  test('prints as its value', () => {
    expect(item).toMatchInlineSnapshot(`
      {
        "order": {
          "@id": "7",
          "line": [
            "milk",
            " tea ",
          ],
          "pin": "[redacted]",
        },
      }
    `);
    expect(inspect(item)).toBe("Item order { '@id': '7', line: [ 'milk', ' tea ' ], pin: '[redacted]' }");
  });

  test('gives its children, text and attributes', () => {
    expect(item.getChildren('line').map((line) => line.getContent())).toEqual(['milk', ' tea ']);
    expect(item.getChild('{urn:a}pin').value).toBe('1234');
    expect(item.getAttribute('id')).toBe('7');
    expect(() => item.getChild('lines')).toThrow('order has no child "lines". Did you mean "line"?');
  });
});
