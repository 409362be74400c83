import path from 'node:path';
import base from '../../../jest.config.mjs';

const rootDir = path.resolve(import.meta.dirname, '../../..');
const HERE = 'test/peers/real-brokers';

/** What `npm test` runs on the embedded broker. */
const COMMON = [
  'test/features/brokers',
  'examples/money-transfer',
  'examples/restaurants',
  'examples/orders',
];

function project(name, protocol, otherProtocol, common) {
  return {
    rootDir,
    displayName: name,
    globals: { BROKER_NAME: name },
    roots: [...common, `${HERE}/${protocol}`, `${HERE}/differential/${protocol}`].map((folder) =>
      path.join(rootDir, folder),
    ),
    testMatch: base.testMatch,
    testPathIgnorePatterns: [`<rootDir>/test/features/brokers/${otherProtocol}/`],
    moduleNameMapper: base.moduleNameMapper,
    transform: base.transform,
    globalSetup: `<rootDir>/${HERE}/setup/start-${name}.ts`,
    setupFiles: [`<rootDir>/${HERE}/setup/choose-broker.ts`],
  };
}

export default {
  rootDir,
  projects: [
    project('mosquitto', 'mqtt', 'amqp', COMMON),
    project('rabbitmq', 'amqp', 'mqtt', COMMON),
    project('rabbitmq4', 'amqp', 'mqtt', []),
  ],
  globalTeardown: `<rootDir>/${HERE}/setup/stop-brokers.ts`,
  maxWorkers: base.maxWorkers,
  testTimeout: 120_000,
};
