/**
 * How much of a field is hidden. `named`: all, since the user said so. `whole`: all but Booleans.
 * `leaf`: a text or a number, but not an object, such as a payment's `authorization` or a map's `pin`.
 * `maybe`: whatever in it looks like a secret, since the name has other uses, as `tokens` and `tokenGithub` have.
 */
export type Secrecy = 'named' | 'whole' | 'leaf' | 'maybe';

export function isWhole(secrecy: Secrecy | undefined): boolean {
  return secrecy === 'whole' || secrecy === 'named';
}

function oneOf(words: string): string {
  return `(?:${words.trim().split(/\s+/).join('|')})`;
}

/** Last words that leave a name's meaning as it is: `tokenValue` is a token. */
const NEUTRAL = new RegExp(
  `^${oneOf(`\\d+ v b base bin hex pem raw plain plaintext text str string bytes data value hash digest header
    encrypted encoded confirm confirmation repeat again old new prod production live staging dev test`)}$`,
);

/** Last words of a field that tells about a secret: `passwordLength`, or the `user` in `credentials`. */
const DESCRIPTIVE = new RegExp(
  `^${oneOf(`id name user username login email type kind scope status state count length size min max at on in date time
    days age ttl expiry expires expiration url uri endpoint host region path file policy rules? strength method mode field
    label required enabled changed updated reset error message requested attempts service algorithm provider issuer
    audience subject address symbol amount balance price limit format version prefix description title ref arn created`)}$`,
);

const ACCESS = oneOf('access refresh auth api id session security bearer csrf xsrf');

// Headers come in lower case and variables in upper case, so these endings need no break between their words.
const WHOLE = new RegExp(
  `${oneOf(`pass(word|wd|phrase|code)(s|hash|digest|confirm(ation)?)? pwd
    secrets? credentials? ${ACCESS}tokens? (api|private|secret|access)keys? secretkeybase
    jsessionid phpsessid (secret|security)answer (seed|recovery)phrase clientassertion codeverifier`)}$`,
);
const WHOLE_WORD = /^token$|(^| )(jwt|cvv|cvc|cvn|creds|mnemonic)$|^(set )?cookies?$/;

const KEYS =
  oneOf(`subscription signing encryption decryption master session licen[cs]e auth app application client
  consumer account shared hmac functions ssh tls ssl aes jwt priv security admin webhook recovery`);
const CODES = oneOf(
  'security verification auth authori[sz]ation access reset recovery backup activation otp mfa 2fa pin cvv cvc',
);
const LEAF = new RegExp(
  `${oneOf(`token authori[sz]ation ${KEYS}keys? ${CODES}codes? (card|cc)(number|num|no) cardverification (amz|goog|sharedaccess)signature`)}$`,
);
const LEAF_WORD = /(^| )((db)?pass|pw|csc|pin( number| block)?|t?otp|auth|bearer|cookie)$|^sig$/;

const PLURAL = /(^| )(tokens|jwts|t?otps|pins)$/;
/** These words keep their meaning when others follow, as in `API_KEY_STRIPE`. */
const STRONG_LEAD = /\b(passw(or)?d|(api|secret|access) ?key|client secret)\b/;
const WEAK_LEAD = /(^| )(tokens?|secrets?|jwt|otp|pwd|credentials?|key)$/;
/** A variable such as `STRIPE_KEY`. In data, most keys are only for looking something up. */
const KEY_VARIABLE = new RegExp(
  `^(?!.*${oneOf('PUBLIC PUBLISHABLE PARTITION SORT RANGE HASH FOREIGN ROUTING BINDING CACHE IDEMPOTENCY OBJECT')}_KEY)[A-Z\\d_]+_KEY$`,
);

/** A token that marks a place or a version opens no door, and nor does a boarding pass. */
const HARMLESS = new RegExp(
  `${oneOf(`page paging pagination next prev previous continuation cursor sync delta skip resume idempoten(cy|ce)
    correlation cancell?ation concurrency fencing lock change version unexpected`)}tokens?$|` +
    `${oneOf('boarding season day bus travel first second by multi')}pass$|(map|gpio)pins?$|(requires?|use|has)auth$`,
);

/** `nextPageToken`, `PRIVATE-TOKEN` and `cvv2` as their words, in lower case. */
export function wordsOf(name: string): string[] {
  return (name.match(/\p{Lu}+s?(?!\p{Ll})|\p{Lu}?\p{Ll}+|\d+/gu) ?? []).map((word) => word.toLowerCase());
}

export function isDescriptive(name: string): boolean {
  return DESCRIPTIVE.test(wordsOf(name).at(-1) ?? '');
}

function judgeEnding(words: readonly string[]): Secrecy | undefined {
  const [spaced, joined] = [words.join(' '), words.join('')];
  if (WHOLE.test(joined) || WHOLE_WORD.test(spaced)) return 'whole';
  if (HARMLESS.test(joined)) return undefined;
  if (LEAF.test(joined) || LEAF_WORD.test(spaced)) return 'leaf';
  return PLURAL.test(spaced) ? 'maybe' : undefined;
}

function judge(name: string): Secrecy | undefined {
  const words = wordsOf(name);
  while (words.length > 1 && NEUTRAL.test(words.at(-1) ?? '')) words.pop();
  const purpose = words.findIndex((word, place) => place > 0 && (word === 'for' || word === 'of'));
  const byEnding = judgeEnding(words) ?? (purpose > 0 ? judgeEnding(words.slice(0, purpose)) : undefined);
  if (byEnding !== undefined || isDescriptive(name)) return byEnding;
  const spaced = words.join(' ');
  if (/\bprivate ?key\b/.test(spaced)) return 'whole';
  if (STRONG_LEAD.test(spaced)) return 'leaf';
  const leads = words.map((_, length) => words.slice(0, length));
  const hasLead = leads.some((lead) => WEAK_LEAD.test(lead.join(' ')) && judgeEnding(lead) !== undefined);
  return hasLead || KEY_VARIABLE.test(name.slice(name.lastIndexOf(' ') + 1)) ? 'maybe' : undefined;
}

/** The same for a field of an object such as `auth` or `resetToken`, which has more in it than its secret. */
export function secrecyInLeaf(name: string): Secrecy | undefined {
  return secrecyOfName(name) ?? (/^(key|code|access|refresh)$/i.test(name) ? 'leaf' : undefined);
}

const LONGEST_NAME = 100;
const MOST_REMEMBERED = 10_000;
const judged = new Map<string, Secrecy | null>();

/** What the words of a name say. The last one counts most: `resetToken` is a secret, and `tokenCount` is none. */
export function secrecyOfName(name: string): Secrecy | undefined {
  let secrecy = judged.get(name);
  if (secrecy === undefined) {
    if (judged.size >= MOST_REMEMBERED) judged.clear();
    // A copy, since a slice of a payload would keep all of the payload in memory.
    const key = Buffer.from(name.slice(-LONGEST_NAME)).toString();
    judged.set(key, (secrecy = judge(key) ?? null));
  }
  return secrecy ?? undefined;
}
