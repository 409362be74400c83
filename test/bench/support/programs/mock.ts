import { MockResponse, WSMock } from 'choreo-rehearsal';
import { checkRecording } from '../check-recording';
import { runContender } from '../contender';
import { STORE } from '../workload';

runContender(async ({ reply }, stubs = '1', kind = 'value') => {
  const mock = new WSMock('store', STORE);
  mock.returnFor(
    'order',
    new MockResponse().whenReceive('Ana').replyWith(kind === 'value' ? reply : () => reply),
  );
  // They come later, so a mock that tried its stubs in turn would try them all.
  for (let index = 1; index < Number(stubs); index++) {
    const other = new MockResponse().whenReceive(`customer ${index}`).optional();
    mock.returnFor('order', other.replyWith({ orderId: 'other', total: index }));
  }
  await mock.start();
  return {
    url: mock.url,
    // Its replies share one buffer.
    trace: { [Symbol.iterator]: () => mock.trace.messages.filter(({ answers }) => !answers).values() },
    check(calls) {
      checkRecording(mock.trace, calls);
      mock.verify();
      mock.trace.reset();
    },
  };
});
