import path from 'node:path';
import { inspect, stripVTControlCharacters } from 'node:util';
import { Redactor } from '@rehearsal/core';
import { clip } from '../views/clip';

const FOREIGN_FRAME = /^\s+at (.*(node_modules|node:|<anonymous>\)$).*|new Promise .*)\n?/gm;

export function textOf(thrown: unknown): string {
  const { stack, message } = Object(thrown) as { stack?: unknown; message?: unknown };
  if (typeof message !== 'string') return typeof thrown === 'string' ? thrown : inspect(thrown);
  return typeof stack === 'string' && stack.includes(message) ? stack : message;
}

/** Without secrets and the stack frames of jest and Node, and with short paths. */
export function failureText(thrown: unknown, redactor = new Redactor()): string {
  const short = stripVTControlCharacters(textOf(thrown))
    .replace(FOREIGN_FRAME, '')
    .replaceAll(process.cwd() + path.sep, '');
  return clip(redactor.text(short.trimEnd()));
}
