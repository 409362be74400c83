declare const BROKER_NAME: string;

const url = process.env[`REHEARSAL_TEST_${BROKER_NAME.toUpperCase()}`];
// Without it, the tests would pass on the embedded broker.
if (!url) throw new Error(`${BROKER_NAME} is not running. Run these tests with: npm run test:brokers`);
process.env.REHEARSAL_TEST_BROKER = url;

export {};
