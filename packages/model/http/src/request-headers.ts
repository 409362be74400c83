import { validateHeaderName, validateHeaderValue } from 'node:http';
import { unescape } from 'node:querystring';
import { types } from 'node:util';
import type { Headers } from '@rehearsal/core';
import { UsageError } from '@rehearsal/support';

/** HTTP basic or bearer authentication. */
export type Auth = { readonly username: string; readonly password: string } | { readonly bearer: string };

/** Headers as a user gives them. Bytes are for gRPC's binary metadata, whose names end in `-bin`. */
export type GivenHeaders = Readonly<
  Record<string, string | Uint8Array | (string | Uint8Array)[] | undefined>
>;

function textOf(name: string, value: unknown): string {
  if (!types.isUint8Array(value) || !/-bin$/i.test(name)) return String(value);
  return Buffer.from(value).toString('base64').replace(/=+$/, '');
}

/** Lower-cases the names, and refuses text that would break out of its header. */
export function checkHeaders(headers: GivenHeaders): Record<string, string | string[]> {
  if (Symbol.iterator in Object(headers)) {
    throw new UsageError(
      'headers must be a plain object. For a Headers or a Map, give Object.fromEntries(headers).',
    );
  }
  const checked: Record<string, string | string[]> = {};
  for (const [name, value] of Object.entries(headers)) {
    if (value === undefined) continue;
    const text = Array.isArray(value) ? value.map((one) => textOf(name, one)) : textOf(name, value);
    try {
      validateHeaderName(name);
      validateHeaderValue(name, String(text));
    } catch (error) {
      const problem = /[\u0100-\uffff]/.test(String(text))
        ? "holds a character that is no byte. To send its UTF-8, give Buffer.from(text).toString('latin1')"
        : 'holds a line break or another character that HTTP does not allow there';
      throw new UsageError(`The header ${JSON.stringify(name)} ${problem}.`, { cause: error });
    }
    checked[name.toLowerCase()] = text;
  }
  return checked;
}

export function authHeaders(auth: Auth | undefined): Headers {
  if (auth === undefined) return {};
  const { bearer, username, password }: Record<string, unknown> = { ...auth };
  if (typeof bearer === 'string') return { authorization: `Bearer ${bearer}` };
  if (typeof username === 'string' && typeof password === 'string') {
    return { authorization: `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}` };
  }
  throw new UsageError('auth must be { username, password } or { bearer }, each a string.');
}

/** The credentials written into a URL, if any. */
export function urlAuth({ username, password }: URL): Auth | undefined {
  if (username === '' && password === '') return undefined;
  return { username: unescape(username), password: unescape(password) };
}
