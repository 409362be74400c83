import path from 'node:path';
import base from '../../../jest.config.mjs';

export default {
  ...base,
  rootDir: path.resolve(import.meta.dirname, '../../..'),
  roots: ['<rootDir>/test/peers/kafka'],
  testPathIgnorePatterns: ['/fixtures/'],
  globalSetup: '<rootDir>/test/peers/kafka/setup/set-up.ts',
  globalTeardown: '<rootDir>/test/peers/real-brokers/setup/stop-brokers.ts',
  testTimeout: 120_000,
};
