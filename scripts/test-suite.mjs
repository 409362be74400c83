import { createRequire } from 'node:module';

// Runs one of the separate suites that jest.config.mjs lists, in a way that every shell understands.
const [suite, ...jestArguments] = process.argv.slice(2);
process.env.SUITE = suite;
await createRequire(import.meta.url)('jest').run(jestArguments);
