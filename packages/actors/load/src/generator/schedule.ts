import { SeededRandom } from '@rehearsal/support';
import type { LoadPlan } from '../load-options';

export const GOLDEN_RATIO = 0.618033988749895;

/** The planned send times, in ms from the start of the warm-up. */
export function* sendTimes({
  rate,
  warmUp,
  duration,
  arrivals,
  seed,
}: LoadPlan): Generator<number, undefined> {
  const end = warmUp + duration;
  if (arrivals === 'even') {
    for (let number = 0; (number * 1000) / rate < end; number++) yield (number * 1000) / rate;
    return;
  }
  const random = new SeededRandom(seed);
  const gap = (): number => (-Math.log(1 - random.next()) * 1000) / rate;
  for (let time = gap(); time < end; time += gap()) yield time;
}

/** Picks an even share of the sends, without falling in step with a cycle of inputs as every n-th would. */
export function isInSample(number: number, share: number): boolean {
  return (number * GOLDEN_RATIO) % 1 < share;
}
