import { Readable } from 'node:stream';
import { MockResponse, RSMock } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { ask } from '../mocks/raw-calls';
import { dial, event, owned } from './peers';

const SHELTER = 'docs/samples/shelter.yaml';
const stream = (...frames) => new MockResponse().replyWithStream(...frames);

async function mockOf(response, options = {}) {
  const mock = owned(await new RSMock('feed', options).start());
  mock.returnFor('GET /feed', response);
  return { mock, url: `${mock.url}/feed` };
}

describe('for an operation that answers only in JSON', () => {
  async function shelterWith(response) {
    const mock = owned(await new RSMock('shelter', SHELTER).start());
    mock.returnFor('getPet', response);
    return { mock, url: `${mock.url}/pets/1` };
  }

  test.each([
    ['a stub', () => stream('a')],
    ['a function', () => new MockResponse().replyWith(() => stream('a'))],
  ])('the events of %s are refused', async (_, response) => {
    const { mock, url } = await shelterWith(response());

    expect((await ask(url)).status).toBe(500);
    expect(() => mock.verify()).toThrow('expected application/json, received text/event-stream');
  });

  test('validate: false sends them', async () => {
    const { mock, url } = await shelterWith(stream('a').with({ validate: false }));

    expect((await ask(url)).text).toBe(event('a'));
    mock.verify();
  });

  test('a WebSocket opens, since no contract describes one', async () => {
    const { mock, url } = await shelterWith(stream('a'));

    expect(await (await dial(url)).first(1)).toEqual(['a']);
    mock.verify();
  });
});

describe('a source of entries', () => {
  function* prices() {
    yield* [1, 2];
  }

  test.each([
    ['a generator object', prices],
    ["a stream of Node's", () => Readable.from([1, 2])],
    ['a web stream', () => Readable.toWeb(Readable.from([1, 2]))],
  ])('that is %s serves one caller, and refuses the next', async (_, source) => {
    const { mock, url } = await mockOf(stream(source()));
    await ask(url, 'HEAD');

    expect((await ask(url)).text).toBe(event(1, 2));
    mock.verify();
    expect((await ask(url)).status).toBe(500);
    expect(() => mock.verify()).toThrow('a function that makes a new one for each caller');
  });

  test('that a function gives twice breaks the second stream', async () => {
    const only = prices();
    const { mock, url } = await mockOf(stream(() => only));
    await ask(url);

    await expect(ask(url)).rejects.toThrow();
    expect(() => mock.verify()).toThrow('can be read only once');
  });

  test.each([
    ['a function', prices],
    [
      'an iterable that begins anew',
      { [Symbol.asyncIterator]: () => Readable.from([1, 2])[Symbol.asyncIterator]() },
    ],
  ])('that is %s serves every caller', async (_, source) => {
    const { url } = await mockOf(stream(source));

    expect([(await ask(url)).text, (await ask(url)).text]).toEqual([event(1, 2), event(1, 2)]);
  });
});

describe("a page's WebSocket", () => {
  const APP = 'https://app.example.test';

  test.each([
    [undefined, APP],
    [undefined, 'null'],
    [false, 'http://127.0.0.1:1'],
    [[APP], 'https://other.example.test'],
  ])('is refused with cors %j from %s', async (cors, origin) => {
    const { mock, url } = await mockOf(stream('a'), { cors });

    await expect(dial(url, [], { origin })).rejects.toThrow('403');
    expect(() => mock.verify()).toThrow(`refused a page from "${origin}"`);
  });

  test.each([
    [false, undefined],
    [false, 'own'],
    [undefined, 'http://localhost:5173'],
    [[APP], APP],
    [true, APP],
  ])('opens with cors %j from %s', async (cors, given) => {
    const { mock, url } = await mockOf(stream('a'), { cors });
    const origin = given === 'own' ? new URL(url).origin : given;

    expect(await (await dial(url, [], { origin })).first(1)).toEqual(['a']);
    mock.verify();
  });
});

test("an event's name and id may be any text, but an HTTP header of that name may not", async () => {
  const named = () => new MockResponse().replyWith('a').withHeaders({ Event: '日本', id: 'é' });
  const { mock, url } = await mockOf(stream(named()));

  expect((await ask(url)).text).toBe('event: 日本\nid: é\ndata: a\n\n');
  for (const response of [named(), stream('a').withHeaders({ event: '日本' })])
    expect(() => mock.returnFor('GET /other', response)).toThrow('no byte');
  expect(() => new MockResponse().withHeaders({ event: 'a\nb' })).toThrow('line break');
});
