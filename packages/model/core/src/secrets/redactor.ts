import { createHmac, randomBytes } from 'node:crypto';
import {
  findSecrets,
  formatValue,
  lazy,
  merged,
  namedSteps,
  redactBytes,
  REDACTED,
  redactError,
  redactText,
  SecretFields,
  TOP,
  UsageError,
  type Search,
  type Span,
} from '@rehearsal/support';
import type { XmlElement } from '@rehearsal/xml';
import type { Violation } from '../violation';
import { hidingMapper } from './hiding-mapper';
import { KnownSecrets } from './known-secrets';
import { SecretLearner } from './learn-secrets';
import { mapSecrets, type LeafMapper } from './map-secrets';
import { redactXml } from './redact-xml';

/** What a violation quotes of the bad value. */
const QUOTED_VALUE =
  /(?<=\b(?:not|received|got) )(?:[-\d][\d.e+]*|(?:\w+ )?[[{<](?!redacted).*)|"(?:[^"\\]|\\.)*"/g;

/** It is never stored, so nobody can try guesses against a hidden id. */
const idKey = lazy(() => randomBytes(32));

/** Tells secrets apart within one process, and says nothing else about them. */
export function digestOf(secret: string): string {
  return createHmac('sha256', idKey()).update(secret).digest('hex').slice(0, 16);
}

export function checkPaths(paths: readonly string[]): readonly string[] {
  const isPath = (path: unknown): boolean =>
    typeof path === 'string' && namedSteps(path.replace(/^!/, '')).length > 0;
  if (typeof paths === 'object' && paths.every(isPath)) return paths;
  throw new UsageError(`redact takes paths such as ["card.number"], not ${formatValue(paths)}.`);
}

/** Hides secrets in whatever is printed or saved: by their names, their forms, the user's paths and their known values. */
export class Redactor {
  #fields: SecretFields;
  #known: KnownSecrets | undefined;
  #place = TOP;
  /** Every look at a message's body asks for the same one. */
  #lastBelow: { readonly name: string; readonly redactor: Redactor } | undefined;

  constructor(paths: readonly string[] = []) {
    this.#fields = new SecretFields(paths);
  }

  /** For a value that belongs to no trace, and so is all that can be known. */
  static of(value: unknown): Redactor {
    const redactor = new Redactor();
    redactor.known.expect({ readSecrets: () => redactor.learn(value) }, 0);
    return redactor;
  }

  get paths(): readonly string[] {
    return this.#fields.paths;
  }

  /** Shared with the redactors that are made from this one. */
  get known(): KnownSecrets {
    return (this.#known ??= new KnownSecrets());
  }

  alsoHiding(paths: readonly string[]): Redactor {
    const added = paths.filter((path) => !this.paths.includes(path));
    return added.length === 0 ? this : this.#with(new SecretFields([...this.paths, ...added]), this.#place);
  }

  /** From now on it knows the values that `other` meets. The result hides the other's paths too. */
  joining(other: Redactor): Redactor {
    this.known.learnFrom(other.known);
    return this.alsoHiding(other.paths);
  }

  /** The redactor for what lies under the field `name`. */
  below(name: string): Redactor {
    if (this.#lastBelow?.name !== name)
      this.#lastBelow = { name, redactor: this.#with(this.#fields, this.#fields.below(this.#place, name)) };
    return this.#lastBelow.redactor;
  }

  /** Notes the secrets in a value or a text, such as an environment or a URL, to hide them wherever they recur. */
  learn(value: unknown): this {
    new SecretLearner(this.#fields, this.known).value(value, this.#place);
    return this;
  }

  /** The same for what a program is started with. */
  learnLaunch(command: readonly string[], env: Readonly<Record<string, string | undefined>>): this {
    // These two are folders, whatever their names suggest.
    return this.learn([command.join(' '), { ...env, PWD: undefined, OLDPWD: undefined }]);
  }

  /** For learning much at once. */
  learner(): SecretLearner {
    return new SecretLearner(this.#fields, this.known);
  }

  /** Whether the field can hold a secret. */
  hides(path: string): boolean {
    return this.#fields.at(this.#place, path).secrecy !== undefined;
  }

  /** Whether one of the user's paths covers `path`. */
  names(path: string): boolean {
    return this.#fields.at(this.#place, path).secrecy === 'named';
  }

  /** A copy of `value`, which lies at `path`. The text of each secret field is added to `hidden`. */
  value(value: unknown, path = '', hidden?: Set<string>): unknown {
    return mapSecrets(value, this.#fields.at(this.#place, path), this.#mapper(hidden));
  }

  xml(element: XmlElement): XmlElement {
    return redactXml(element, this.#fields.below(this.#place, element.name), this.#mapper());
  }

  /** A log or an error's text. Text has no paths, so every field with a secret's name is hidden. */
  text(text: string): string {
    return redactText(text, this.#search(true));
  }

  /** A payload, a URL or a name that rules and replay may read, so that a short word in it is left alone. */
  data(text: string): string {
    return redactText(text, this.#search(false));
  }

  /** The bytes as text without their secrets; undefined if they have none. */
  bytes(bytes: Buffer): string | undefined {
    return redactBytes(bytes, this.#search(false));
  }

  /** Where the secrets are in a log. */
  spansIn(text: string): Span[] {
    return findSecrets(text, this.#search(true));
  }

  /** A payload or a URL in parts, of which every second one is a secret. */
  split(text: string): string[] {
    const edges = merged(findSecrets(text, this.#search(false))).flatMap(({ start, end }) => [start, end]);
    return [0, ...edges].map((from, place) => text.slice(from, edges[place]));
  }

  /** An id that is or holds a secret becomes a marker of its own, so that distinct ids stay distinct. */
  id(id: string): string {
    if (id.includes(REDACTED) || (!this.#known?.has(id) && this.data(id) === id)) return id;
    return `${REDACTED}-${digestOf(id)}`;
  }

  /** A violation quotes the bad value, so one about a secret keeps only its unquoted words. */
  violations(violations: readonly Violation[]): Violation[] {
    return violations.map(({ path, message }) => ({
      path: this.data(path),
      message: this.hides(path)
        ? message.replace(QUOTED_VALUE, (quoted) => (this.#isCount(quoted, path) ? quoted : REDACTED))
        : this.text(message).replaceAll(`'${REDACTED}'`, `"${REDACTED}"`),
    }));
  }

  /** Hides secrets in an error that was made without this redactor, and returns it. */
  error<Thrown>(error: Thrown): Thrown {
    (error as { hideViolations?: (redactor: Redactor) => void } | undefined)?.hideViolations?.(this);
    redactError(error, (text) => this.text(text));
    return error;
  }

  /** Runs `work`, and hides secrets in what it throws. */
  guard<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw this.error(error);
    }
  }

  /** As in `maxTokens`. */
  #isCount(quoted: string, path: string): boolean {
    return /^[-\d]/.test(quoted) && this.value(quoted, path) === quoted;
  }

  #with(fields: SecretFields, place = TOP): Redactor {
    const made = new Redactor();
    made.#fields = fields;
    made.#known = this.known;
    made.#place = place;
    return made;
  }

  #search(isProse: boolean): Search {
    return { secrecyOf: this.#fields.inText, values: this.#known?.index, isProse };
  }

  #mapper(hidden?: Set<string>): LeafMapper {
    return hidingMapper(this.#fields, this.#search(false), hidden);
  }
}
