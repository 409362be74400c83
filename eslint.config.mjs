import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';
import { PACKAGES } from './scripts/layers.mjs';

function restrictImports(files, patterns) {
  return { files, rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

const NAMES = PACKAGES.map(({ name }) => name);
const layering = PACKAGES.map(({ name, source }, index) =>
  restrictImports(
    [`${source}/**/*.ts`],
    [
      {
        regex: `^(choreo-rehearsal|@rehearsal/(?!(${NAMES.slice(0, index).join('|')})$))`,
        message: `${name} may import only the index of a package listed before it in scripts/layers.mjs.`,
      },
      { regex: '^\\..*/src(/|$)', message: 'Import another package as @rehearsal/<name>.' },
    ],
  ),
);

export default defineConfig(
  { ignores: ['**/dist/', '**/fixtures/', '**/.rehearsal/', 'coverage/', 'docs/samples/orders.ts'] },
  js.configs.recommended,
  {
    files: ['**/*.{mjs,cjs}'],
    languageOptions: {
      globals: {
        process: 'readonly',
        console: 'readonly',
        __dirname: 'readonly',
        fetch: 'readonly',
        URL: 'readonly',
      },
    },
  },
  {
    files: ['**/*.{ts,mts}'],
    extends: [ts.configs.recommended],
    rules: {
      eqeqeq: 'error',
      'max-lines': ['error', { max: 300, skipBlankLines: true, skipComments: true }],
      '@typescript-eslint/consistent-type-imports': ['error', { disallowTypeAnnotations: false }],
    },
  },
  {
    files: ['packages/**/*.ts'],
    ignores: ['**/*.test.ts'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/prefer-promise-reject-errors': ['error', { allowThrowingUnknown: true }],
    },
  },
  ...layering,
  restrictImports(
    ['examples/*/services/**/*.ts', 'examples/common/*.ts'],
    [{ regex: 'rehearsal', message: "An example's services use nothing of Rehearsal; only its tests do." }],
  ),
);
