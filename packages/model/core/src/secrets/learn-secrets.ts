import { isUtf8 } from 'node:buffer';
import {
  fieldOf,
  findSecrets,
  isDescriptive,
  isWhole,
  secrecyOfName,
  TOP,
  type FieldPlace,
  type SecretFields,
} from '@rehearsal/support';
import { UNKNOWN_KEY } from '../messages/unknown-key';
import { bytesIn } from './encoded-fields';
import type { KnownSecrets } from './known-secrets';
import { mapSecrets, type LeafMapper } from './map-secrets';

const COOKIE = /(?:^|; *)([^=;\s]+)="?([^;"]*)/g;
/** A cookie such as `cartId` holds an id that messages show anyway, and that rules may need. */
const ID_COOKIE = /^(?!.*(sess|auth|token|login)).+([_-]id|Id|ID)$/;
const MOST_REMEMBERED = 1000;
const LONGEST_REMEMBERED = 100;
/** No card number is smaller. */
const LEAST_CARD = 1e12;
/** Fewer bytes turn up by chance, and more are a file that nobody quotes. */
const [SHORTEST_BYTES, LONGEST_BYTES] = [8, 4096];

/** Gathers the values of secrets, so that they can be hidden where they recur without their names. */
export class SecretLearner {
  readonly #mapper: LeafMapper;
  /** Headers and URLs repeat from message to message. */
  readonly #harmless = new Set<string>();

  constructor(
    private readonly fields: SecretFields,
    private readonly known: KnownSecrets,
  ) {
    this.#mapper = {
      fields,
      secret: (leaf, place) => this.#secret(leaf, place),
      other: (leaf, place) => {
        if (typeof leaf === 'string') this.text(leaf, fieldOf(place));
        else if (typeof leaf === 'number' && leaf > LEAST_CARD) this.text(String(leaf), fieldOf(place), true);
      },
    };
  }

  value(value: unknown, place = TOP): void {
    mapSecrets(value, place, this.#mapper);
  }

  /** In a message that breaks its contract, the bytes that could not be read may be those of a secret field. */
  unknownBytesIn(value: unknown): void {
    const other = (leaf: unknown, { name }: FieldPlace): void => {
      if (name === UNKNOWN_KEY && Buffer.isBuffer(leaf)) this.#bytes(leaf, true);
    };
    mapSecrets(value, TOP, { fields: this.fields, secret: other, other });
  }

  text(text: string, field = '', isNumber = false): void {
    if (this.#harmless.has(text)) return;
    const spans = findSecrets(text, { secrecyOf: this.fields.byOwnName, field, isNumber });
    for (const { start, end, isCertain = false } of spans) this.known.add(text.slice(start, end), isCertain);
    const hasRoom = this.#harmless.size < MOST_REMEMBERED && text.length <= LONGEST_REMEMBERED;
    // Digits alone may be a card's in another field.
    if (hasRoom && spans.length === 0 && /[^\d -]/.test(text)) this.#harmless.add(text);
  }

  /** Bytes recur as text, or in base64 as metadata has them, with or without its padding. */
  #bytes(bytes: Buffer, isCertain: boolean): void {
    if (bytes.length < SHORTEST_BYTES || bytes.length > LONGEST_BYTES) return;
    this.known.add(bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1'), isCertain);
    this.known.add(bytes.toString('base64').replace(/=+$/, ''), isCertain);
  }

  #secret(leaf: unknown, { name, secrecy, parent }: FieldPlace): void {
    for (const bytes of Buffer.isBuffer(leaf) ? [leaf] : bytesIn(name, leaf))
      this.#bytes(bytes, isWhole(secrecy) && parent?.secrecy === undefined);
    if (typeof leaf !== 'string' && typeof leaf !== 'number') return;
    const value = String(leaf);
    const isInside = parent?.secrecy !== undefined && secrecyOfName(name) === undefined;
    if (secrecy !== 'named' && isInside && isDescriptive(name)) return this.known.addInert(value);
    this.known.add(value, isWhole(secrecy) && !isInside);
    if (/cookie/i.test(name)) this.#cookies(/^set/i.test(name) ? value.replace(/;.*/s, '') : value);
    else this.text(value);
  }

  #cookies(header: string): void {
    for (const [, name = '', value = ''] of header.matchAll(COOKIE))
      if (value.length >= 8 && !ID_COOKIE.test(name)) this.known.add(value, false);
  }
}
