import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { Redactor } from '@rehearsal/core';
import { clip } from '../views/clip';

const FOREIGN_FRAME = /^\s+at (.*(node_modules|node:|<anonymous>\)$).*|new Promise .*)\n?/gm;

/** Without secrets and the stack frames of jest and Node, and with short paths. */
export function failureText(text: string, redactor = new Redactor()): string {
  const short = stripVTControlCharacters(text)
    .replace(FOREIGN_FRAME, '')
    .replaceAll(process.cwd() + path.sep, '');
  return clip(redactor.text(short.trimEnd()));
}
