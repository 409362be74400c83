import { FileError, readTextFile } from '@rehearsal/support';
import type { Fail, Variables } from './variables';

const BLANKS = /(?:\s+|#.*)*/y;
const KEY = /(?:export[ \t]+)?([\p{L}\p{N}_.\-[\]]+)[^\S\n]*(?:([=:])[^\S\n]*|$)/muy;
const VALUE = /"((?:[^"\\]|\\[^])*)"|'((?:[^'\\]|\\[^])*)'|(?!["'])([^\n]*)/y;
const ESCAPES: Readonly<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  '"': '"',
  '\\': '\\',
  $: '$$',
};

function valueOf([, double, single, bare = '']: RegExpExecArray, variables: Variables, fail: Fail): string {
  if (single !== undefined) return single.replace(/\\[^]/g, (pair) => (pair === "\\'" ? "'" : pair));
  const text =
    double?.replace(/\\([^])/g, (pair, letter: string) => ESCAPES[letter] ?? pair) ??
    (bare.split(' #')[0] ?? '').trimEnd();
  return variables.fill(text, fail);
}

/** Reads Compose's dotenv syntax. A value may use `variables`, then the lines before it, then `earlier` files. */
export async function readEnvFile(
  file: string,
  variables: Variables,
  earlier: ReadonlyMap<string, string>,
): Promise<Map<string, string>> {
  const text = (await readTextFile(file, 'yaml')).replace(/\r\n?/g, '\n');
  const values = new Map<string, string>();
  const known = variables.orElse(values).orElse(earlier);
  let at = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const found = pattern.exec(text);
    if (found) at = pattern.lastIndex;
    return found;
  };
  for (take(BLANKS); at < text.length; take(BLANKS)) {
    const start = at;
    const fail: Fail = (problem) =>
      new FileError(problem, { file, line: text.slice(0, start).split('\n').length });
    const [, name, separator] = take(KEY) ?? [];
    if (name === undefined) throw fail('this line must be NAME=value, or a comment that starts with #.');
    const written = separator === undefined ? undefined : take(VALUE);
    if (written === null) throw fail(`the value of ${name} has no closing quote.`);
    const value = written ? valueOf(written, known, fail) : variables.get(name);
    if (value !== undefined) values.set(name, value);
  }
  return values;
}

/** Reads an env file with `format: raw`, in which quotes and dollar signs are plain characters. */
export async function readRawEnvFile(file: string, variables: Variables): Promise<Map<string, string>> {
  const values = new Map<string, string>();
  for (const line of (await readTextFile(file, 'yaml')).split(/\r\n?|\n/)) {
    const [, name, written] = /^\s*([^#=\s][^=]*)(?:=(.*))?$/s.exec(line) ?? [];
    const value = name === undefined ? undefined : (written ?? variables.get(name));
    if (name !== undefined && value !== undefined) values.set(name, value);
  }
  return values;
}
