import { availableParallelism } from 'node:os';
import { PACKAGES } from './scripts/layers.mjs';

/** Suites that are slow, or need the corpus or another program. SUITE=<folder's name> runs one instead of the default. */
const SEPARATE_SUITES = [
  ...['corpus', 'interop', 'differential', 'real-brokers', 'cluster', 'oracle', 'browser'].map(
    (name) => `test/peers/${name}`,
  ),
  ...['package', 'stress', 'mutate', 'watch'].map((name) => `test/features/${name}`),
  'examples/library',
];

const suite = SEPARATE_SUITES.find((folder) => folder.endsWith(`/${process.env.SUITE}`));
if (process.env.SUITE && !suite) throw new Error(`There is no suite "${process.env.SUITE}".`);

export default {
  roots: (suite ? [suite] : ['packages', 'test/features', 'examples']).map((folder) => `<rootDir>/${folder}`),
  testMatch: ['**/*.test.ts'],
  testPathIgnorePatterns: [
    '/node_modules/',
    '/fixtures/',
    ...SEPARATE_SUITES.filter((folder) => folder !== suite).map((folder) => `<rootDir>/${folder}/`),
  ],
  globalSetup: '<rootDir>/scripts/build-before-tests.cjs',
  moduleNameMapper: Object.fromEntries(
    PACKAGES.map(({ name, source }) => [`^@rehearsal/${name}$`, `<rootDir>/${source}/index.ts`]),
  ),
  transform: { '\\.ts$': '@swc/jest' },
  // jest's default is one worker on two cores, and these tests spend much of their time waiting.
  maxWorkers: Math.max(suite ? 2 : 3, availableParallelism() - 1),
  testTimeout: suite ? 300_000 : 60_000,
};
