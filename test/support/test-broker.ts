import { Broker, type BrokerOptions } from 'choreo-rehearsal';

/** `npm run test:brokers` sets this, to run the same tests on a real broker. */
export const TEST_BROKER_URL = process.env.REHEARSAL_TEST_BROKER;

/** Far more than any step needs, even with every core busy. */
export const PATIENTLY = { timeout: 30_000 };

export function startTestBroker(options: BrokerOptions = {}): Promise<Broker> {
  return new Broker(TEST_BROKER_URL, { ...PATIENTLY, ...options }).start();
}
