import {
  fieldOf,
  redactBytes,
  REDACTED,
  redactText,
  type Search,
  type SecretFields,
} from '@rehearsal/support';
import { bytesIn, isEncodedCopy } from './encoded-fields';
import type { LeafMapper } from './map-secrets';

const SET_COOKIE = /^([\w.-]+=)[^;]*(;.*)?$/s;

/** Puts the marker in place of secrets, and adds the text of each secret field to `hidden`. */
export function hidingMapper(fields: SecretFields, search: Search, hidden?: Set<string>): LeafMapper {
  const { secrecyOf, values } = search;
  const redact = (text: string, field = '', isNumber = false): string =>
    redactText(text, { secrecyOf, values, field, isNumber });
  const holdsSecret = (bytes: Buffer): boolean => redactBytes(bytes, search) !== undefined;
  const hide = (leaf: unknown): string => {
    if (Buffer.isBuffer(leaf)) hidden?.add(leaf.toString('base64'));
    else if (typeof leaf === 'string' || typeof leaf === 'number') hidden?.add(String(leaf));
    return REDACTED;
  };
  return {
    fields,
    secret(leaf, { name, secrecy }) {
      const isCookie = typeof leaf === 'string' && secrecy !== 'named' && /^set-cookie$/i.test(name);
      // Replay needs a cookie's name and attributes.
      const [, lead = '', attributes = ''] = (isCookie && SET_COOKIE.exec(leaf)) || [];
      return lead + hide(leaf) + redact(attributes);
    },
    other(leaf, place) {
      if (isEncodedCopy(place.name) && typeof leaf === 'string') return hide(leaf);
      if (bytesIn(place.name, leaf).some(holdsSecret)) return hide(leaf);
      // A field can hold a whole document or a URL, with secrets of its own.
      if (typeof leaf === 'string') return redact(leaf, fieldOf(place));
      if (Buffer.isBuffer(leaf)) return holdsSecret(leaf) ? hide(leaf) : leaf;
      if (typeof leaf !== 'number' && typeof leaf !== 'bigint') return leaf;
      return redact(String(leaf), fieldOf(place), true) === String(leaf) ? leaf : hide(leaf);
    },
    // A map may be keyed by tokens, but a field's name stays even if somebody's password is that word.
    key: (name) => (/[\d@]|.{24}/.test(name) ? redact(name) : name),
  };
}
