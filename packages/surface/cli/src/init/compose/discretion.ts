import { findSecrets, secrecyOfName } from '@rehearsal/support';
import type { Container } from './container';

const SHORTEST_SECRET = 4;
/** A long run of letters with digits among them, or of hexadecimal digits. */
const DRAWN = /(?=[a-z]*\d+[a-z]+\d)[a-z\d]{10,}|[\da-f]{8}-[\da-f]{4}-|[a-z\d]{24,}/i;

/** Decides which of the few texts that a draft would copy from the Compose files may be a secret. */
export class Discretion {
  readonly #secrets: string[];
  readonly #filledIn: string[];

  constructor(containers: readonly Container[], variables: ReadonlyMap<string, string>) {
    const all = [...variables, ...containers.flatMap(({ environment }) => Object.entries(environment))];
    const secrets = all.flatMap(([name, value]) =>
      secrecyOfName(name) === undefined ? (/:\/\/[^:@\s]*:(\S+)@/.exec(value)?.slice(1) ?? []) : [value],
    );
    this.#secrets = [...new Set(secrets.map((secret) => secret.toLowerCase()))].filter(
      ({ length }) => length >= SHORTEST_SECRET,
    );
    this.#filledIn = [...variables.values()].filter(
      (value) => value.length >= SHORTEST_SECRET && !/^\d{1,5}$/.test(value),
    );
  }

  allowsHost(host: string): boolean {
    return !DRAWN.test(host) && !this.#secrets.some((secret) => host.toLowerCase().includes(secret));
  }

  /** For a path or a command, which must not hold what a variable filled in either. */
  allows(text: string): boolean {
    const isFilledIn = this.#filledIn.some((value) => text.includes(value));
    return this.allowsHost(text) && !isFilledIn && findSecrets(text, {}).length === 0;
  }
}
