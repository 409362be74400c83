export interface MediaType {
  /** In lower case, such as `text/xml`; empty when there was no header. */
  readonly type: string;
  /** By lower-case name, unquoted. */
  readonly parameters: ReadonlyMap<string, string>;
}

const PARAMETER = /;\s*([^\s=;]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;]*))/g;

/** One message after another has the same type. */
let latest = { header: '', parsed: parse('') };

/** Reads `Content-Type` or `Content-Disposition`. It forgives the unquoted URLs that SOAP stacks put in parameters. */
export function parseMediaType(header = ''): MediaType {
  if (header !== latest.header) latest = { header, parsed: parse(header) };
  return latest.parsed;
}

function parse(header: string): MediaType {
  const parameters = new Map<string, string>();
  const end = header.indexOf(';');
  PARAMETER.lastIndex = 0;
  for (let found; end >= 0 && (found = PARAMETER.exec(header));) {
    const [, name = '', quoted, bare = ''] = found;
    parameters.set(name.toLowerCase(), quoted === undefined ? bare.trim() : quoted.replace(/\\(.)/g, '$1'));
  }
  return { type: (end < 0 ? header : header.slice(0, end)).trim().toLowerCase(), parameters };
}

/** A header parameter's value as a quoted string. */
export function quote(value: string): string {
  return `"${value.replace(/["\\]/g, '\\$&').replace(/[\r\n]/g, encodeURIComponent)}"`;
}
