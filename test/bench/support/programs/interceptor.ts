import assert from 'node:assert';
import { Interceptor, Service } from 'choreo-rehearsal';
import { checkRecording } from '../check-recording';
import { runContender } from '../contender';
import { STORE } from '../workload';

runContender(async (_, endpoint, depth = 'record') => {
  const interceptor = await new Interceptor().intercept().to(new Service(STORE, { endpoint }));
  return {
    url: interceptor.url,
    trace: interceptor.trace,
    work() {
      if (depth === 'decode')
        assert(interceptor.trace.messages.every(({ violations }) => violations.length === 0));
    },
    check(calls) {
      checkRecording(interceptor.trace, calls);
      interceptor.reset();
    },
  };
});
