import { EventMock, MockResponse, Trace } from 'choreo-rehearsal';
import { startTestBroker } from '../../support/test-broker';
import { documentOf, objectOf, WHOLE } from '../brokers/small-document';
import { drawn, flows, judge, nodes, task } from '../conformance/support/bpmn';

const message = { payload: objectOf({ id: WHOLE }) };
const channels = { answers: { address: 'answers', messages: { Answer: message } } };
const CONTRACT = documentOf(
  { Order: message },
  {},
  { channels, reply: { channel: { $ref: '#/channels/answers' } } },
);

describe('in a model, an answer event', () => {
  const ends = [nodes('startEvent', 'start'), nodes('endEvent', 'end')];
  const asking = { kind: 'event', from: 'A', to: 'B', operation: 'ask' } as const;
  const answer = { kind: 'event', from: 'B', to: 'A', answers: 1 } as const;

  test('is the return of the task that its request began, and of no other', async () => {
    const model = await drawn(...ends, flows('start ask end'), task('ask', 'A<>B'));

    expect(judge(model, Trace.from([asking, answer]))).toBe('conforms');
    expect(judge(model, Trace.from([asking]))).toBe('incomplete');
    expect(judge(model, Trace.from([asking, { kind: 'event', from: 'B', to: 'A', operation: 'news' }]))).toBe(
      'deviates at 2',
    );
  });

  test('does not end a task that another request began', async () => {
    const model = await drawn(...ends, flows('start ask pay end'), task('ask', 'A>B'), task('pay', 'A<>B'));

    expect(judge(model, Trace.from([asking, { ...asking, operation: 'pay' }, answer]))).toBe('deviates at 3');
  });

  test('may be a task of its own, named by its topic', async () => {
    const model = await drawn(
      ...ends,
      flows('start takeOrder answers end'),
      task('takeOrder', 'A>B'),
      task('answers', 'B>A'),
    );

    await using broker = await startTestBroker({ contract: CONTRACT });
    await using asker = await new EventMock('A', broker).start();
    await using shop = await new EventMock('B', broker).start();
    asker.returnFor('answers', new MockResponse());
    shop.returnFor('takeOrder', new MockResponse());
    await asker.publish('takeOrder');
    await broker.trace.settled();

    expect(broker.trace.messages[1]?.answers?.id).toBe(1);
    expect(judge(model, broker.trace)).toBe('conforms');
  });
});
