import path from 'node:path';
import base from '../../../jest.config.mjs';

const rootDir = path.resolve(import.meta.dirname, '../../..');

/** What `npm test` runs on the embedded broker. */
const COMMON = [
  'test/features/brokers',
  'examples/money-transfer',
  'examples/restaurants',
  'examples/orders',
];

function project(name, protocol, otherProtocol) {
  return {
    rootDir,
    displayName: name,
    globals: { BROKER_NAME: name },
    roots: [...COMMON, `test/peers/real-brokers/${protocol}`].map((folder) => path.join(rootDir, folder)),
    testMatch: base.testMatch,
    testPathIgnorePatterns: [`<rootDir>/test/features/brokers/${otherProtocol}/`],
    moduleNameMapper: base.moduleNameMapper,
    transform: base.transform,
    setupFiles: ['<rootDir>/test/peers/real-brokers/setup/choose-broker.ts'],
  };
}

export default {
  rootDir,
  projects: [project('mosquitto', 'mqtt', 'amqp'), project('rabbitmq', 'amqp', 'mqtt')],
  globalSetup: '<rootDir>/test/peers/real-brokers/setup/start-brokers.ts',
  globalTeardown: '<rootDir>/test/peers/real-brokers/setup/stop-brokers.ts',
  maxWorkers: base.maxWorkers,
  testTimeout: 120_000,
};
