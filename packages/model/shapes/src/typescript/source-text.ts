// A contract's names and documentation are foreign text: nothing in them may become code.

const LONGEST_COMMENT = 400;

/** A string literal. */
export function quoted(text: string): string {
  const escaped = JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'");
  return `'${escaped.replace(/[\p{Zl}\p{Zp}\p{Cf}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)}'`;
}

/** The type of the names that fit a template such as `GET /pets/{id}`. */
export function templateType(template: string): string {
  const texts = template.split(/(?:\{[^{}]*\})+/);
  if (texts.length === 1) return quoted(template);
  if (texts.join('') === '') return 'string';
  const escaped = texts.map((text) => quoted(text).slice(1, -1).replace(/[`$]/g, '\\$&'));
  return `\`${escaped.join('${string}')}\``;
}

export function propertyKey(name: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(name) ? name : quoted(name);
}

/** `get-price` as `GetPrice`. */
export function pascalCase(name: string): string {
  const words =
    name
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .match(/[A-Za-z\d]+/g) ?? [];
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
}

/** A documentation comment on a line of its own, or nothing. An `@` could start a compiler directive. */
export function docComment(text: string | undefined, indentation = ''): string {
  const line = (text ?? '').replace(/[\s\p{C}]+/gu, ' ').trim();
  const short = line.length > LONGEST_COMMENT ? `${line.slice(0, LONGEST_COMMENT)}...` : line;
  return line === ''
    ? ''
    : `${indentation}/** ${short.replaceAll('*/', '*\\/').replace(/(?<!\w)@/g, '\\@')} */\n`;
}

/** The union of types that are themselves given as lists of alternatives. */
export function unionOf(alternatives: readonly string[]): string {
  return alternatives.includes('unknown') ? 'unknown' : [...new Set(alternatives)].join(' | ') || 'never';
}

const RESERVED_WORDS =
  `break case catch class const continue debugger default delete do else enum export extends false
  finally for function if import in instanceof new null return super switch this throw true try typeof var void while with`.split(
    /\s+/,
  );

/** A name as the label of a tuple's entry. */
export function tupleLabel(name = ''): string {
  const label = name.replace(/^[@#]/, '').replace(/[^\w$]/g, '_');
  return /^(\d|$)/.test(label) || RESERVED_WORDS.includes(label) ? `_${label}` : label;
}
