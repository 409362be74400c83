import type { SourceDocument } from '@rehearsal/contract';

export const SCHEMA_FILE_NAME = /\.(proto|protoset|binpb|pb|desc|dsc|fds)$/i;

const COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
const HEAD = /^\s*(syntax\s*=\s*["']proto|edition\s*=\s*["']\d+["']\s*;)/;
const STATEMENT =
  /^\s*(package\s+[\w.]+\s*;|import\s+(\w+\s+)?["'].*\.proto["']|(message|enum|service)\s+\w+\s*\{)/;
/** A set starts with its first file, and that with its name: each a tag and a length. */
const SET_HEAD =
  /^\n[\x80-\xff]{0,4}[^\x80-\xff]\n[\x80-\xff]?[^\x80-\xff][ -\xff]*?\.proto(?:devel)?[\x12\x1a"*2:BJb]/;

export function isDescriptorSet({ bytes }: SourceDocument): boolean {
  const head = bytes.toString('latin1', 0, 1024);
  // Text may start with two line breaks too, but has no control characters.
  return SET_HEAD.test(head) && /[^\t\n\r -\xff]/.test(head);
}

export function detectSchema(document: SourceDocument): 'certain' | 'possible' | undefined {
  if (isDescriptorSet(document)) return 'certain';
  const { glance, location } = document;
  const code = /^\s*[<{[#]/.test(glance) ? '' : glance.replace(COMMENT, ' ');
  if (HEAD.test(code) || STATEMENT.test(code)) return 'certain';
  if (!/\.proto$/i.test(location)) return undefined;
  return code === '' ? 'possible' : 'certain';
}

/** Whether a text declares a service. */
export function declaresService({ glance }: SourceDocument): boolean {
  const code = glance.replace(/"(?:\\.|[^"\\\n])*"|\/\/.*|\/\*[^]*?(?:\*\/|$)/g, ' ');
  return /(?:^|[\s;}])service\s+\w+\s*\{/.test(code);
}
