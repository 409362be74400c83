import { readFileSync } from 'node:fs';
import path from 'node:path';

const CORPUS = path.resolve(process.env.CORPUS_DIR ?? '../shared/corpus');

export function inCorpus(file: string): string {
  return path.join(CORPUS, file);
}

interface Case {
  readonly id: string;
  readonly kind: string;
  readonly entry: string;
  readonly files: readonly { readonly path: string }[];
  readonly expect: { readonly operations: readonly string[] };
}

const manifest = JSON.parse(readFileSync(inCorpus('manifest.json'), 'utf8')) as { cases: Case[] };

export const WSDL_CASES = manifest.cases.filter(({ kind }) => kind === 'wsdl');
