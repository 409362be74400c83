import { LinearIncrease, type LoadResult } from 'choreo-rehearsal';
import { ScalabilityTest, Suite, useChoreography } from 'choreo-rehearsal/jest';
import { BUYER, DESCRIPTOR, priceOf } from '../market';

// This test measures time, so it stays out of `npm test`. Run it with `npm run test:scalability`.
//
// On a machine with two cores, four nodes have no more processor than one. So a customer node's capacity is not CPU
// here: it has four slots, and a request holds one for a second or waits for one. That is 4 requests a second.
const run = useChoreography(DESCRIPTOR, {
  services: { customer: { env: { SLOTS: '4', WORK_TIME: '1000' } } },
});

@Suite()
export class CustomerScaling {
  @ScalabilityTest({
    scalabilityFunction: LinearIncrease,
    steps: 4,
    scale: [2, 1],
    stopAt: { latency: 8000 },
  })
  async purchase(requestsPerSecond: number, numberOfNodes: number): Promise<LoadResult> {
    await run.scale('customer', numberOfNodes);
    const { listId } = await priceOf(run, ['milk']);
    return run
      .client('customer')
      .multipleRequest('purchase', { listId, ...BUYER }, requestsPerSecond, { warmUp: 2000 });
  }
}

// A real bank is slow, which matters to whoever holds a lock while waiting for it.
beforeEach(() => void run.edge('supermarket', 'bank').on({ operation: 'pay' }).delay(300));
