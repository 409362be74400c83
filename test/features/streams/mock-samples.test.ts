import { MockResponse, RSMock } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { useContracts } from '../mocks/raw-calls';
import { bodiesOf, owned, subscribe } from './peers';

const contractOf = useContracts();
const schema = { type: 'string' };

describe.each(['the fallback', 'a stub with no reply'])('%s samples an event stream', (source) => {
  test.each([
    ['a schema', { schema: { ...schema, enum: ['up'] } }, ['up']],
    ['no schema', {}, [expect.any(String)]],
    ['an example of data', { schema, example: 'one\ntwo' }, ['one\ntwo']],
    ['an example of events', { schema, example: 'data: a\n\nevent: last\ndata: b\n' }, ['a', 'b']],
  ])('from %s', async (_, media, data) => {
    const responses = { 200: { description: '', content: { 'text/event-stream': media } } };
    const fallback = source === 'the fallback' ? 'sample' : 'fail';
    const mock = owned(
      await new RSMock('feed', contractOf({ '/feed': { get: { responses } } }), { fallback }).start(),
    );
    if (fallback === 'fail') mock.returnFor('GET /feed', new MockResponse());

    const caller = await subscribe(`${mock.url}/feed`);

    expect([await caller.closed, caller.events.map((event) => event.data)]).toEqual(['whole', data]);
    expect(bodiesOf(mock)).toHaveLength(data.length);
    expect(mock.trace).toBeValid();
    mock.verify();
  });
});
