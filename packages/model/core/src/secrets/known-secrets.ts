import { basicPassword, reachOf, unescape, ValueIndex } from '@rehearsal/support';

/** Messages that nobody has yet read for their secrets. */
export interface Unread {
  readSecrets(): void;
}

/** Of earlier recordings that nobody looked at, this many bytes are kept, lest a reset free no memory. */
const MOST_KEPT_UNREAD = 8_000_000;
/** A small recording takes several times its bytes, so their number is bounded too. */
const MOST_UNREAD_SOURCES = 100;

/** The parts of a secret that may be printed on their own. */
function partsOf(value: string): string[] {
  const [, scheme, credentials = ''] =
    /^(basic|bearer|token|apikey|negotiate|ntlm) +(\S+)$/i.exec(value) ?? [];
  if (scheme !== undefined)
    return [credentials, (/basic/i.test(scheme) ? basicPassword(credentials) : undefined) ?? ''];
  const lines = value.includes('\n')
    ? value.split(/\s*\n\s*/).filter((line) => /^[\w+/=]{16,}$/.test(line))
    : [];
  return [value, value.trim(), ...lines];
}

/** The secret values that a trace has met. Its messages are read for them only when something is printed or stored. */
export class KnownSecrets {
  /** In the order in which they were met, with whether each is a secret for certain. */
  readonly #log: (readonly [string, boolean])[] = [];
  readonly #certainty = new Map<string, boolean>();
  readonly #inert = new Set<string>();
  readonly #unread = new Map<Unread, number>();
  #unreadBytes = 0;
  /** Others whose secrets count here too, and how many of those have been taken. */
  readonly #teachers = new Map<KnownSecrets, number>();
  #index: ValueIndex | undefined;
  #isReading = false;

  add(value: string, isCertain: boolean): void {
    const known = this.#certainty.get(value);
    if (known === true || known === isCertain) return;
    // A copy, since a slice of a payload would keep all of the payload in memory.
    const own = structuredClone(value);
    this.#certainty.set(own, isCertain);
    this.#log.push([own, isCertain]);
    if (!/[\s%\\&]/.test(own)) return this.#follow(own, isCertain);
    for (const part of new Set(partsOf(own))) {
      for (const form of new Set([part, part.replaceAll(' ', '+'), unescape(part)?.text ?? part]))
        this.#follow(form, isCertain);
    }
  }

  /** A value that is hidden in its own field, but may be shown in others. */
  addInert(value: string): void {
    this.#inert.add(structuredClone(value));
  }

  /** Notes that `source` has `bytes` to be read. */
  expect(source: Unread, bytes: number): void {
    this.#unreadBytes += bytes - (this.#unread.get(source) ?? 0);
    this.#unread.set(source, bytes);
  }

  /** Reads the oldest sources, so that they can be let go. */
  lighten(): void {
    for (const [source] of this.#unread) {
      if (this.#unreadBytes <= MOST_KEPT_UNREAD && this.#unread.size <= MOST_UNREAD_SOURCES) return;
      this.#read(source);
    }
  }

  learnFrom(other: KnownSecrets): void {
    if (other !== this && !this.#teachers.has(other)) this.#teachers.set(other, 0);
  }

  /** Whether `value` was met as a secret, however short or common it is. */
  has(value: string): boolean {
    this.#catchUp();
    return this.#certainty.has(value) || this.#inert.has(value);
  }

  get index(): ValueIndex | undefined {
    this.#catchUp();
    return this.#index;
  }

  #follow(form: string, isCertain: boolean): void {
    const reach = reachOf(form, isCertain);
    if (reach) (this.#index ??= new ValueIndex()).add(form, reach);
  }

  #read(source: Unread): void {
    source.readSecrets();
    this.expect(source, 0);
    this.#unread.delete(source);
  }

  #catchUp(): void {
    if (this.#isReading) return;
    this.#isReading = true;
    try {
      for (const [source] of this.#unread) this.#read(source);
      for (const [teacher, taken] of this.#teachers) {
        teacher.#catchUp();
        for (const [value, isCertain] of teacher.#log.slice(taken)) this.add(value, isCertain);
        this.#teachers.set(teacher, teacher.#log.length);
      }
    } finally {
      this.#isReading = false;
    }
  }
}
