import { TEST_BROKER_URL } from '../../support/test-broker';
import { expectVolume } from './expect-volume';
import { useBroker } from './use-broker';

/** `npm run test:brokers` has the time for the full number, on the embedded broker too. */
const COUNT = TEST_BROKER_URL ? 100_000 : 5000;
const stage = useBroker();

test(`none of ${COUNT} events is lost, repeated or reordered`, () => expectVolume(stage, COUNT), 300_000);
