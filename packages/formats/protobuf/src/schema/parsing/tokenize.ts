import { ContractError } from '@rehearsal/support';

export interface Token {
  readonly kind: 'word' | 'number' | 'string' | 'sign' | 'end';
  readonly text: string;
  readonly line: number;
  /** The comment that ends right above it, or before it on its line. */
  readonly above: string | undefined;
  /** The comment that follows it on its line. */
  beside?: string;
}

const WORD = /[A-Za-z_]\w*/y;
const NUMBER = /0[xX][\da-fA-F]+|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?[fF]?/y;
const SPACE = /[^\S\n]+/y;
const SIGNS = '{}[]()<>=;,.:-+/';

function matchAt(pattern: RegExp, text: string, index: number): string | undefined {
  pattern.lastIndex = index;
  return pattern.exec(text)?.[0];
}

function quotedAt(text: string, start: number): string | undefined {
  for (let index = start + 1; index < text.length && text[index] !== '\n'; index++) {
    if (text[index] === text[start]) return text.slice(start, index + 1);
    if (text[index] === '\\' && text[index + 1] !== '\n') index++;
  }
  return undefined;
}

function commentAt(text: string, start: number): string | undefined {
  const isLine = text[start + 1] === '/';
  const end = text.indexOf(isLine ? '\n' : '*/', start + 2);
  if (isLine) return text.slice(start, end < 0 ? undefined : end);
  return end < 0 ? undefined : text.slice(start, end + 2);
}

function wordsOf(comment: string): string {
  if (comment.startsWith('//')) return comment.replace(/^\/+/, '');
  return comment.slice(2, -2).replace(/^[ \t]*\*+/gm, '');
}

/** The tokens of a `.proto` file. The last is of the kind `end`. */
export function tokenize(source: string, file: string): Token[] {
  const text = source.replace(/\r\n?/g, '\n');
  const tokens: Token[] = [];
  let [index, line, commentEnd] = [0, 1, 0];
  let above: string | undefined;
  const fail = (problem: string): never => {
    throw new ContractError(problem, { file, line });
  };
  const add = (kind: Token['kind'], written: string | undefined): boolean => {
    if (written === undefined) return false;
    tokens.push({ kind, text: written, line, above: line - commentEnd > 1 ? undefined : above });
    above = undefined;
    index += written.length;
    return true;
  };
  const addComment = (comment: string): void => {
    const last = tokens.at(-1);
    const earlier = above === undefined || line - commentEnd > 1 ? '' : `${above}\n`;
    if (last?.line === line) last.beside ??= wordsOf(comment);
    else above = earlier + wordsOf(comment);
    commentEnd = line += comment.split('\n').length - 1;
    index += comment.length;
  };

  while (index < text.length) {
    const character = text.charAt(index);
    const space = matchAt(SPACE, text, index);
    if (space !== undefined) index += space.length;
    else if (character === '\n') [index, line] = [index + 1, line + 1];
    else if (text.startsWith('//', index) || text.startsWith('/*', index))
      addComment(commentAt(text, index) ?? fail('a comment starts here, and has no */ to end it.'));
    else if (character === '"' || character === "'")
      add('string', quotedAt(text, index) ?? fail(`a string has no ${character} to end it on its line.`));
    else if (add('word', matchAt(WORD, text, index)) || add('number', matchAt(NUMBER, text, index))) continue;
    else if (SIGNS.includes(character)) add('sign', character);
    else fail(`${JSON.stringify(String.fromCodePoint(text.codePointAt(index) ?? 0))} cannot stand here.`);
  }
  line = tokens.at(-1)?.line ?? 1;
  add('end', '');
  return tokens;
}
