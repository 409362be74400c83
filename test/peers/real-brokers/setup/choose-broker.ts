import type { Place } from './start-brokers';

declare const BROKER_NAME: string;

const places = JSON.parse(process.env[`REHEARSAL_TEST_PLACES_${BROKER_NAME}`] ?? '[]') as Place[];
const place = places[Number(process.env.JEST_WORKER_ID) - 1];
// Without it, the tests would pass on the embedded broker.
if (!place) throw new Error(`${BROKER_NAME} is not running. Run these tests with: npm run test:brokers`);
process.env.REHEARSAL_TEST_BROKER = place.url;
process.env.REHEARSAL_TEST_RABBITMQCTL = JSON.stringify(place.control ?? null);
