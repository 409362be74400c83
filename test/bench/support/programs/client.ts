import { WSClient } from 'choreo-rehearsal';
import { checkRecording } from '../check-recording';
import { runContender } from '../contender';
import { callRepeatedly, STORE } from '../workload';

runContender(({ request, batch }, endpoint) => {
  const client = new WSClient(STORE, { endpoint });
  return {
    trace: client.trace,
    work: () => callRepeatedly(batch, () => client.request('order', request)),
    check(calls) {
      checkRecording(client.trace, calls);
      client.reset();
    },
  };
});
