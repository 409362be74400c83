import { Item, loadContract, MockResponse, RSClient, RSMock, WSClient, WSMock } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { echoContract, json, saved } from '../rest/rest-rig';
import { elementPart, smallWsdl } from '../../support/small-wsdl';
import { identity, scope } from '../xsd/cases/identities';
import { element, MANY, OPTIONAL } from '../xsd/schema-text';

const WSDL = smallWsdl({
  schema: scope(
    'order',
    [
      element('line', 'int', MANY),
      element('gift', 'int', OPTIONAL),
      element('id', 'ID', MANY),
      element('see', 'IDREF', OPTIONAL),
    ],
    [identity('key', 'lines', 'a:line', '.'), identity('keyref lines', 'gifts', 'a:gift', '.')],
  ),
  operations: [{ name: 'echo', input: elementPart('order'), output: elementPart('order') }],
});
const ORDER = { line: [1, 2], gift: 2, id: ['a', 'b'], see: 'b' };

let mock: WSMock;
let client: WSClient;

beforeEach(async () => {
  const contract = await loadContract(saved({ 'a.wsdl': WSDL }));
  mock = await new WSMock('shop', contract).start();
  mock.returnFor('echo', new MockResponse().replyWith(ORDER).optional());
  client = new WSClient(contract, { endpoint: mock.url, validate: false });
});
afterEach(() => mock.stop());

describe('toBeValid', () => {
  test('passes a correct exchange', async () => {
    expect(await client.request('echo', ORDER)).toBeValid();
    expect(mock.trace).toBeValid();
    mock.verify();
  });

  test.each([
    [{ line: [2, 2] }, 'line[1]: has the same value as line[0], which the key "lines" forbids'],
    [{ gift: 3 }, 'gift: matches no single "lines"'],
    [{ id: ['b', 'b'] }, 'id[1]: is an ID that id[0] has already'],
    [{ see: 'c' }, 'see: refers to the ID "c", which the message lacks'],
    [{ gfit: 2 }, 'gfit: is not a field here. Did you mean "gift"?'],
  ])('fails, as verify does, on %j', async (change, reason) => {
    await client.request('echo', { ...ORDER, ...change });
    expect(() => expect(mock.trace).toBeValid()).toThrow(reason);
    expect(() => mock.verify()).toThrow(reason);
  });

  test.each([
    [{ type: 'string', pattern: '(?i)\\A[a-z]++\\z' }, 'Tom', 'Tom 2', 'expected text that matches'],
    [{ type: 'interger' }, 1, 'one', 'expected an integer'],
    [{ type: 'string', format: 'e-mail' }, 'tom@example.com', 'tom', 'expected a valid email'],
  ])('fails, as verify does, on what breaks %j', async (schema, good, bad, reason) => {
    const contract = await echoContract(json(schema));
    await using rest = await new RSMock('shop', contract, { fallback: 'sample' }).start();
    const caller = new RSClient(contract, { endpoint: rest.url, validate: false });
    await caller.request('echo', { body: good });
    expect(rest.trace).toBeValid();

    await caller.request('echo', { body: bad });
    expect(() => expect(rest.trace).toBeValid()).toThrow(reason);
    expect(() => rest.verify()).toThrow(reason);
  });

  test('is refused where there is no message to judge', () => {
    expect(() => expect(mock.trace).toBeValid()).toThrow('No messages were recorded');
    for (const subject of [undefined, ORDER, Item.fromValue(ORDER)]) {
      expect(() => expect(subject).toBeValid()).toThrow('a trace, a message, or the whole body of one');
      expect(() => expect(subject).not.toBeValid()).toThrow('a trace, a message, or the whole body of one');
    }
  });
});

describe('toMatchItem', () => {
  test('passes on what is there, and negated on what is not', async () => {
    const reply = await client.request('echo', ORDER);
    expect(reply).toMatchItem({ gift: 2, line: [1, 2] });
    expect(reply).not.toMatchItem({ gift: 1 });
  });

  test.each([
    [{ gfit: 2 }, 'gfit'],
    [{ gift: 1 }, 'gift'],
    [{ line: [1, 2, 3] }, 'line'],
  ])('fails on %j', async (pattern, field) => {
    const reply = await client.request('echo', ORDER);
    expect(() => expect(reply).toMatchItem(pattern)).toThrow(new RegExp(`does not match[^]*\\n\\s*${field}`));
  });

  test('is refused where its negation names a field that the contract lacks', async () => {
    const reply = await client.request('echo', ORDER);
    expect(() => expect(reply).not.toMatchItem({ gfit: 2 })).toThrow('Did you mean "gift"?');
  });

  test('is refused where there is no item, negated too', () => {
    for (const subject of [undefined, mock.trace.messages[0], Promise.resolve()]) {
      expect(() => expect(subject).toMatchItem({})).toThrow('toMatchItem');
      expect(() => expect(subject).not.toMatchItem({ gift: 2 })).toThrow('toMatchItem');
    }
  });
});
