import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { plainValue, Redactor, type Message } from '@rehearsal/core';
import { clip } from '../views/clip';

const FOREIGN_FRAME = /^\s+at (.*(node_modules|node:|<anonymous>\)$).*|new Promise .*)\n?/gm;
/** A shorter secret would also match numbers and words that are none. */
const SHORTEST_SECRET = 5;

function secretsOf(messages: readonly Message[]): string[] {
  const hidden = new Set<string>();
  for (const { redactor, headers, soapHeaders, path: parameters, query, body } of messages) {
    redactor.value(plainValue({ headers, soapHeaders, path: parameters, query }), '', hidden);
    if (body) redactor.value(body.value, `body.${body.name}`, hidden);
  }
  return [...hidden]
    .flatMap((secret) => [secret, secret.replace(/^(Basic|Bearer) /i, '')])
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .sort((one, other) => other.length - one.length);
}

/** Hides secrets by name, and also by value, since a plain `expect` or a log prints a value without its name. */
export function textRedactor(messages: readonly Message[]): (text: string) => string {
  const redactor = new Redactor([...new Set(messages.flatMap((message) => message.redactor.paths))]);
  let secrets: string[] | undefined;
  return (text) => {
    const plain = stripVTControlCharacters(text);
    secrets ??= secretsOf(messages);
    return clip(
      redactor.text(secrets.reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), plain)),
    );
  };
}

/** Without the stack frames of jest and Node, and with short paths. */
export function failureText(text: string, redact = textRedactor([])): string {
  const short = stripVTControlCharacters(text)
    .replace(FOREIGN_FRAME, '')
    .replaceAll(process.cwd() + path.sep, '');
  return redact(short.trimEnd());
}
