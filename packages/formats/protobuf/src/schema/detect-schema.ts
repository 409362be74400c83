import type { SourceDocument } from '@rehearsal/contract';

export const SCHEMA_FILE_NAME = /\.(proto|protoset|binpb|pb|desc|dsc|fds)$/i;

const SET_FILE_NAME = /\.(protoset|binpb)$/i;
const COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
const HEAD = /^\s*(syntax\s*=\s*["']proto|edition\s*=\s*["']\d+["']\s*;)/;
const STATEMENT =
  /^\s*(package\s+[\w.]+\s*;|import\s+(\w+\s+)?["'].*\.proto["']|(message|enum|service)\s+\w+\s*\{)/;
/** A set starts with its first file, and that with its name: each a tag and a length. */
const SET_HEAD = /^\n[\x80-\xff]{0,4}[^\x80-\xff]\n[\x80-\xff]?[^\x80-\xff][ -\xff]*?\.proto/;

export function isDescriptorSet({ bytes, location }: SourceDocument): boolean {
  const head = bytes.toString('latin1', 0, 1024);
  // Text may start with two line breaks too, but has no control characters.
  const isNamedSo = SET_FILE_NAME.test(location) && head.startsWith('\n');
  return (isNamedSo || SET_HEAD.test(head)) && /[^\t\n\r -\xff]/.test(head);
}

export function detectSchema(document: SourceDocument): 'certain' | undefined {
  if (isDescriptorSet(document)) return 'certain';
  const { glance, location } = document;
  if (/^\s*</.test(glance)) return undefined;
  if (/\.proto$/i.test(location)) return 'certain';
  const code = /^\s*[{[#]/.test(glance) ? '' : glance.replace(COMMENT, ' ');
  return HEAD.test(code) || STATEMENT.test(code) ? 'certain' : undefined;
}

/** Whether a text declares a service. */
export function declaresService({ glance }: SourceDocument): boolean {
  const code = glance.replace(/"(?:\\.|[^"\\\n])*"|\/\/.*|\/\*[^]*?(?:\*\/|$)/g, ' ');
  return /(?:^|[\s;}])service\s+\w+\s*\{/.test(code);
}
