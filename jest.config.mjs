import { availableParallelism } from 'node:os';

/** Suites under test/ that need the corpus or a system package. SUITE=<name> runs one instead of the default. */
const SEPARATE_SUITES = [
  'corpus',
  'interop',
  'package',
  'real-brokers',
  'cluster',
  'oracle',
  'browser',
  'stress',
  'mutate',
];

const suite = process.env.SUITE;

export default {
  roots: suite ? [`<rootDir>/test/${suite}`] : ['<rootDir>/packages', '<rootDir>/test', '<rootDir>/examples'],
  testMatch: ['**/*.test.ts'],
  testPathIgnorePatterns: [
    '/node_modules/',
    '/fixtures/',
    ...SEPARATE_SUITES.filter((name) => name !== suite).map((name) => `<rootDir>/test/${name}/`),
  ],
  globalSetup: '<rootDir>/scripts/build-before-tests.cjs',
  moduleNameMapper: { '^@rehearsal/(.*)$': '<rootDir>/packages/$1/src/index.ts' },
  transform: { '\\.ts$': '@swc/jest' },
  // jest's default is one worker on two cores, and these tests spend much of their time waiting.
  maxWorkers: Math.max(2, availableParallelism() - 1),
  testTimeout: suite ? 300_000 : 60_000,
};
