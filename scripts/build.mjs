import { bundleExamples, bundlePackages } from './bundle.mjs';
import { emitDeclarations } from './declarations.mjs';

await Promise.all([bundlePackages(), bundleExamples()]);
if (process.argv.includes('--types')) emitDeclarations();
