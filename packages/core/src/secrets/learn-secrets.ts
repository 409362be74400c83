import type { Message } from '../messages/message';
import { findSecrets } from './find-secrets';
import type { KnownSecrets } from './known-secrets';
import { mapSecrets, type LeafMapper } from './map-secrets';
import { TOP, type FieldPlace, type SecretFields } from './secret-fields';
import { isDescriptive, secrecyOfName } from './secret-names';

const COOKIE = /(?:^|; *)([^=;\s]+)="?([^;"]*)/g;
/** A cookie such as `cartId` holds an id that messages show anyway, and that rules may need. */
const ID_COOKIE = /^(?!.*(sess|auth|token|login)).+([_-]id|Id|ID)$/;
const RANDOM_STEP = /^(?=.*\d)(?=.*[a-z])[\w.~=-]{12,}$/i;

/** Gathers the values of secrets, so that they can be hidden where they recur without their names. */
export class SecretLearner {
  readonly #mapper: LeafMapper;

  constructor(
    private readonly fields: SecretFields,
    private readonly known: KnownSecrets,
  ) {
    this.#mapper = {
      fields,
      secret: (leaf, place) => this.#secret(leaf, place),
      other: (leaf, { name }) => typeof leaf === 'string' && this.text(leaf, name),
      key: (name) => name,
    };
  }

  message(message: Message): void {
    const { url, headers } = message;
    const { body, soapHeaders = [], path, query, text } = message.peek();
    this.value({ headers, path, query }, TOP);
    for (const { name, value } of soapHeaders) this.value({ soapHeaders: { [name]: value } }, TOP);
    if (body) this.value({ body: { [body.name]: body.value } }, TOP);
    else if (text !== undefined) this.text(text);
    if (url !== undefined) this.#url(url);
  }

  value(value: unknown, place: FieldPlace): void {
    mapSecrets(value, place, this.#mapper);
  }

  text(text: string, field = ''): void {
    for (const { start, end, isCertain = false } of findSecrets(text, {
      secrecyOf: this.fields.byOwnName,
      field,
    }))
      this.known.add(text.slice(start, end), isCertain);
  }

  /** With no contract to name it, the step after `/token/` or `/reset-password/` is known by its look. */
  #url(url: string): void {
    this.text(url);
    const steps = url.replace(/[?#].*/s, '').split('/');
    steps.forEach((step, place) => {
      if (RANDOM_STEP.test(step) && this.fields.byOwnName(steps[place - 1] ?? '')) this.known.add(step, true);
    });
  }

  #secret(leaf: unknown, { name, secrecy, parent }: FieldPlace): void {
    if (typeof leaf !== 'string' && typeof leaf !== 'number') return;
    const value = String(leaf);
    const isInside = parent?.secrecy !== undefined && secrecyOfName(name) === undefined;
    if (secrecy !== 'named' && isInside && isDescriptive(name)) return this.known.addInert(value);
    this.known.add(value, secrecy !== 'leaf' && !isInside);
    if (/cookie/i.test(name)) this.#cookies(/^set/i.test(name) ? value.replace(/;.*/s, '') : value);
    else this.text(value);
  }

  #cookies(header: string): void {
    for (const [, name = '', value = ''] of header.matchAll(COOKIE))
      if (value.length >= 8 && !ID_COOKIE.test(name)) this.known.add(value, false);
  }
}
