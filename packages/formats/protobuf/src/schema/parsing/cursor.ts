import type { DescMessage, MessageInitShape, MessageShape } from '@bufbuild/protobuf';
import { ContractError } from '@rehearsal/support';
import { keepComment } from '../comments';
import { core } from '../library';
import { LINES, type WrittenOption } from '../source-file';
import { tokenize, type Token } from './tokenize';

const MOST_NESTED = 100;
const ESCAPE =
  /(\\(?:[0-7]{1,3}|[xX][\da-fA-F]{1,2}|(?:u[\da-fA-F]{4})+|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.))/;
const SIMPLE_ESCAPES = new Map([...'abfnrtv\\\'"?'].map((sign, at) => [sign, '\x07\b\f\n\r\t\v\\\'"?'[at]]));

/** A place in the tokens of one file, and what the whole file shares. */
export class Cursor {
  syntax: 'proto2' | 'proto3' | 'editions' = 'proto2';
  position = 0;
  readonly customOptions: WrittenOption[] = [];
  readonly #tokens: Token[];
  #depth = 0;

  constructor(
    text: string,
    readonly file: string,
  ) {
    this.#tokens = tokenize(text, file);
  }

  peek(ahead = 0): Token {
    return this.#tokens[Math.min(this.position + ahead, this.#tokens.length - 1)] as Token;
  }

  next(): Token {
    const token = this.peek();
    this.position++;
    return token;
  }

  at(text: string, ahead = 0): boolean {
    return this.peek(ahead).text === text;
  }

  take(text: string): boolean {
    return this.at(text) && Boolean(this.next());
  }

  fail(problem: string, line = this.peek().line): never {
    throw new ContractError(problem, { file: this.file, line });
  }

  expected(what: string, line?: number): never {
    const { kind, text } = this.peek();
    const found = kind === 'end' ? 'the end of the file' : kind === 'string' ? text : `"${text}"`;
    return this.fail(`expected ${what}, but found ${found}.`, line);
  }

  expect(text: string): Token {
    // A semicolon is missing where the statement ends, not where the next one starts.
    return this.at(text) ? this.next() : this.expected(`"${text}"`, this.peek(text === ';' ? -1 : 0).line);
  }

  word(what: string): string {
    return this.peek().kind === 'word' ? this.next().text : this.expected(what);
  }

  /** Such as `.shop.Item`. */
  dottedName(what: string): string {
    let name = (this.take('.') ? '.' : '') + this.word(what);
    while (this.take('.')) name += `.${this.word(what)}`;
    return name;
  }

  integer(what: string, least: bigint | number, most: bigint | number): bigint {
    const sign = this.take('-') ? -1n : 1n;
    if (!/^(0[xX].+|0[0-7]*|[1-9]\d*)$/.test(this.peek().text)) this.expected(what);
    const value = sign * BigInt(this.peek().text.replace(/^0(?=\d)/, '0o'));
    if (value < least || value > most) this.fail(`${what} must be from ${least} to ${most}, not ${value}.`);
    this.next();
    return value;
  }

  /** Strings that follow each other are one. */
  bytes(what: string): Buffer {
    if (this.peek().kind !== 'string') this.expected(`${what} in quotes`);
    const pieces: Buffer[] = [];
    for (; this.peek().kind === 'string'; this.next()) {
      for (const [at, piece] of this.peek().text.slice(1, -1).split(ESCAPE).entries())
        pieces.push(at % 2 === 0 ? Buffer.from(piece) : this.#unescaped(piece));
    }
    return Buffer.concat(pieces);
  }

  /** Makes a part of the descriptor, for the declaration that starts with `first`. */
  declare<Desc extends DescMessage>(
    schema: Desc,
    first: Token,
    init: MessageInitShape<Desc>,
  ): MessageShape<Desc> {
    const part = core().create(schema, init);
    LINES.set(part, first.line);
    keepComment(part, first.above);
    return part;
  }

  /** Takes the sign that ends the head of a declaration, where a comment may stand too. */
  endHead(sign: ';' | '{', part: object, first: Token): void {
    const { beside } = this.expect(sign);
    keepComment(part, first.above ?? beside);
  }

  /** Reads statements up to the brace that closes the one just taken. */
  block(statement: () => void): void {
    const { line } = this.peek(-1);
    if (++this.#depth > MOST_NESTED) this.fail(`declarations are nested more than ${MOST_NESTED} deep.`);
    while (!this.take('}')) {
      if (this.peek().kind === 'end') this.fail('the "{" on this line is never closed.', line);
      if (!this.take(';')) statement();
    }
    this.#depth--;
  }

  #unescaped(escape: string): Buffer {
    const [letter, digits] = [escape.charAt(1), escape.slice(2)];
    if (/[0-7]/.test(letter)) return Buffer.of(parseInt(escape.slice(1), 8));
    if (digits === '')
      return Buffer.from(
        SIMPLE_ESCAPES.get(letter) ?? this.fail(`a string has the unknown escape ${escape}.`),
      );
    if (letter === 'u') return Buffer.from(JSON.parse(`"${escape}"`) as string);
    const code = parseInt(digits, 16);
    return letter === 'U' ? Buffer.from(String.fromCodePoint(code)) : Buffer.of(code);
  }
}
