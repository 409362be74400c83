import { stripVTControlCharacters } from 'node:util';
import { read } from './pages';

export interface Sample {
  readonly name: string;
  readonly code: string;
  /** What it must fail with: the next block of its page, if that is marked `text failure`. */
  readonly failure: string | undefined;
}

export function samplesOf(page: string): Sample[] {
  const text = read(page);
  const blocks = [...text.matchAll(/^ *```(.*)\n([^]*?)^ *```$/gm)];
  return blocks.flatMap(({ 1: language = '', 2: code = '', index }, place) => {
    if (!/^(ts|js|typescript|javascript)$/.test(language)) return [];
    const stem = page.replace(/\.md$/, '').replaceAll('/', '-');
    const line = text.slice(0, index).split('\n').length;
    const next = blocks[place + 1];
    return {
      name: `${stem}-line-${line}.test.${language.startsWith('t') ? 'ts' : 'js'}`,
      code,
      failure: next?.[1] === 'text failure' ? next[2] : undefined,
    };
  });
}

/** The lines of a failure, without its stack, its indentation and the times of its timeline. */
export function essenceOf(failure: string): string[] {
  return stripVTControlCharacters(failure)
    .split('\n')
    .map((line) => line.trim().replace(/^(\w*Error: |[\d,]+ ms +)/, ''))
    .filter((line) => line !== '' && !line.startsWith('at '));
}
