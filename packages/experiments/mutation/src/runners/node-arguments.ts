import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { splitWords } from '@rehearsal/compose';
import { escapeRegExp } from '@rehearsal/support';

const SHORT = new Map([
  ['-r', '--require'],
  ['-C', '--conditions'],
]);
const TAKES_VALUE =
  /^--(import|require|conditions|(experimental-)?loader|env-file[\w-]*|disable-warning|watch-path|test-(name-pattern|skip-pattern|concurrency|timeout|shard|reporter[\w-]*|isolation|global-setup|coverage-[\w-]*))$/;

export interface NodeArguments {
  /** Each is one word, with its value. */
  readonly options: string[];
  readonly files: string[];
}

export function readNodeArguments(words: readonly string[]): NodeArguments {
  const found: NodeArguments = { options: [], files: [] };
  const rest = words.map((word) => SHORT.get(word) ?? word).values();
  for (const word of rest) {
    if (!word.startsWith('-')) found.files.push(word);
    else if (TAKES_VALUE.test(word)) found.options.push(`${word}=${String(rest.next().value)}`);
    else if (word !== '--test' && word !== '--') found.options.push(word);
  }
  return found;
}

/** The arguments of the `node --test` or `tsx --test` in a script of package.json. */
export function readNodeScript(script: string): NodeArguments {
  const [, program, text = ''] =
    /\b(node|tsx)(?=\s(?:[^&;|]*\s)?--test\b)((?:"[^"]*"|'[^']*'|[^&;|>])*)/.exec(script) ?? [];
  const words = splitWords(text.replace(/\s\d$/, '')) ?? [];
  return readNodeArguments(program === 'tsx' ? ['--import=tsx', ...words] : words);
}

/** A script leaves its stars to the shell, and Node 20 knows none. */
export function expandPattern(pattern: string): string[] {
  const star = pattern.indexOf('*');
  if (star < 0) return [pattern];
  const folder = pattern.slice(0, pattern.lastIndexOf('/', star) + 1);
  const wanted = pattern.slice(folder.length).split(/(\*\*\/|\*)/);
  const source = wanted.map((part) =>
    part === '**/' ? '(.*/)?' : part === '*' ? '[^/]*' : escapeRegExp(part),
  );
  const matcher = new RegExp(`^(?!.*node_modules/)${source.join('')}$`);
  const recursive = wanted.some((part) => part.includes('/'));
  const names = existsSync(folder || '.') ? readdirSync(folder || '.', { recursive, encoding: 'utf8' }) : [];
  const found = names.map((name) => name.replaceAll(path.sep, '/')).filter((name) => matcher.test(name));
  return found.length > 0 ? found.sort().map((name) => folder + name) : [pattern];
}
