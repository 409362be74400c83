import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';
import { layering } from './scripts/lint/layering.mjs';
import { protocolsStayInFormats } from './scripts/lint/protocols.mjs';

export default defineConfig(
  {
    ignores: [
      '**/dist/',
      '**/fixtures/',
      '**/.rehearsal/',
      'coverage/',
      'docs/samples/orders.ts',
      'docs/samples/checkout/roles.ts',
    ],
  },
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
        Buffer: 'readonly',
        setTimeout: 'readonly',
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
  protocolsStayInFormats,
  {
    files: ['packages/checkers/**/*.ts', 'packages/surface/report/**/*.ts'],
    rules: {
      'no-restricted-properties': [
        'error',
        { property: 'recorder', message: 'Checkers and reports only read a trace.' },
      ],
    },
  },
  {
    files: ['examples/*/services/**/*.ts', 'examples/common/*.ts'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              regex: 'rehearsal',
              message: "An example's services use nothing of Rehearsal; only its tests do.",
            },
          ],
        },
      ],
    },
  },
);
