const PLAIN_SCALAR = /^(?!(true|false|null)$)(\.{1,2}\/|\/|\p{L})[\p{L}\p{N}_./-]*(:\d+)?$/iu;

export function scalar(text: string): string {
  return PLAIN_SCALAR.test(text) ? text : JSON.stringify(text);
}

export function list(texts: readonly string[]): string {
  return `[${texts.map(scalar).join(', ')}]`;
}

export function oneOrList(texts: readonly string[]): string {
  return texts.length === 1 ? scalar(texts[0] ?? '') : list(texts);
}

/** A name with a line break in it must not end the comment, in YAML or in JavaScript. */
export function comment(mark: '#' | '//', text: string): string {
  return `${mark} ${text.replace(/[\p{Cc}\u2028\u2029]/gu, ' ')}`.trimEnd();
}
