import { unescape } from 'node:querystring';

/** How text is protected in one part of a message. */
export interface Escaping {
  readonly write: (text: string) => string;
  readonly read: (text: string) => string;
}

function percentEncode(text: string): string {
  // A lone surrogate would make encodeURIComponent throw.
  return encodeURIComponent(text.replace(/\p{Surrogate}/gu, '\uFFFD'));
}

export const IN_PATH: Escaping = { write: percentEncode, read: (text) => unescape(text) };

export const IN_QUERY: Escaping = {
  write: percentEncode,
  read: (text) => unescape(text.replaceAll('+', ' ')),
};

/** For `allowReserved`. What would end the value or change its meaning is still escaped. */
export const IN_QUERY_WITH_RESERVED: Escaping = {
  write: (text) => percentEncode(text).replace(/%(3A|2F|3F|40|24|2C|3B|3D)/g, decodeURIComponent),
  read: IN_QUERY.read,
};

export const IN_HEADER: Escaping = { write: (text) => text, read: (text) => text.trim() };
