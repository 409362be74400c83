import { Broker, type BrokerOptions } from 'choreo-rehearsal';

/** `npm run test:brokers` sets this, to run the same tests on a real broker. */
export const TEST_BROKER_URL = process.env.REHEARSAL_TEST_BROKER;

/** Far more than any step needs, even with every core busy. */
export const PATIENTLY = { timeout: 30_000 };

export function startTestBroker(options: BrokerOptions = {}): Promise<Broker> {
  return new Broker(TEST_BROKER_URL, { ...PATIENTLY, ...options }).start();
}

const notHere = Object.assign(() => {}, { each: () => () => {} }) as unknown as typeof test;

/** For what the embedded broker has no place for. Such a test exists only in `npm run test:brokers`. */
export const testOn = {
  get headers(): typeof test {
    return TEST_BROKER_URL === undefined ? notHere : test;
  },
  get amqp(): typeof test {
    return TEST_BROKER_URL?.startsWith('amqp') ? test : notHere;
  },
};
