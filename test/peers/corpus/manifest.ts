import { readFileSync } from 'node:fs';
import path from 'node:path';

export interface Case<Expected> {
  readonly id: string;
  readonly kind: string;
  readonly entry: string;
  readonly files: readonly { readonly path: string }[];
  readonly expect: Expected;
}

export function inCorpus(file: string): string {
  return path.resolve(process.env.CORPUS_DIR ?? '../shared/corpus', file);
}

export function casesOf<Expected>(wanted: 'wsdl' | 'openapi' | 'bpmn'): Case<Expected>[] {
  const { cases } = JSON.parse(readFileSync(inCorpus('manifest.json'), 'utf8')) as {
    cases: Case<Expected>[];
  };
  return cases.filter(({ kind }) => kind === wanted);
}
