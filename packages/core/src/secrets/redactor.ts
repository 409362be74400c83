import { UsageError } from '../errors/errors';
import type { Violation } from '../errors/validation-error';
import { isAsymmetricMatcher } from '../values/asymmetric-matcher';
import { splitPath } from '../values/field-path';
import { formatValue } from '../values/format-value';
import { isDataObject, isPlainObject, mapFields } from '../values/plain-object';
import { REDACTED, redactLiterals, redactText } from './redact-text';

const SECRET_HEADER = /^((proxy-)?authorization|(set-)?cookie2?)$/;
const SECRET_NAME =
  /(pass(word|wd|phrase|code)(hash|digest|confirm(ation)?|\d)?|pwd|secret|credentials?|(api|private|secret|access)key|(access|refresh|auth|api|id|session|security|bearer|csrf|xsrf)token)$|^(pass|token|pin|cvv|cvc)$/;

/** Steps that only say which part of a message is meant, so a user's path may leave them out. */
const MESSAGE_PARTS = ['body', 'headers', 'soapheaders', 'query', 'path'];

function normalise(name: string): string {
  return name.replace(/^@|^\{.*\}|^[\w.-]+:|\[\d+\]$/g, '').toLowerCase();
}

function namedSteps(path: string): string[] {
  return splitPath(path)
    .filter((step) => !/^\d+$|^\*$|^#text$/.test(step))
    .map(normalise);
}

function isSecretName(name: string): boolean {
  return SECRET_HEADER.test(name) || SECRET_NAME.test(name.replace(/[-_]/g, ''));
}

export function checkPaths(paths: readonly string[]): readonly string[] {
  const isPath = (path: unknown): boolean => typeof path === 'string' && namedSteps(path).length > 0;
  if (typeof paths === 'object' && paths.every(isPath)) return paths;
  throw new UsageError(`redact takes paths such as ["card.number"], not ${formatValue(paths)}.`);
}

/** Hides credentials and the paths that the user names in whatever is printed or saved. */
export class Redactor {
  readonly #userPaths: readonly (readonly string[])[];
  readonly #above: readonly string[];

  /** A user's path matches wherever a field's own path ends with it; array positions do not count. */
  constructor(
    readonly paths: readonly string[] = [],
    above: readonly string[] = [],
  ) {
    this.#userPaths = paths
      .map(namedSteps)
      .map((steps) => (steps.length > 1 && MESSAGE_PARTS.includes(steps[0] ?? '') ? steps.slice(1) : steps));
    this.#above = above;
  }

  alsoHiding(paths: readonly string[]): Redactor {
    const added = paths.filter((path) => !this.paths.includes(path));
    return added.length === 0 ? this : new Redactor([...this.paths, ...added], this.#above);
  }

  /** The redactor for what lies under the field `name`. */
  below(name: string): Redactor {
    if (this.paths.length === 0 && !isSecretName(normalise(name)) && this.#above.length === 0) return this;
    return new Redactor(this.paths, [...this.#above, normalise(name)]);
  }

  hides(path: string): boolean {
    const steps = [...this.#above, ...namedSteps(path)];
    return steps.some((_, index) => this.#endsInSecret(steps.slice(0, index + 1)));
  }

  /** A copy of `value`, which lies at `path`. Each text that it hides is added to `hidden`. */
  value(value: unknown, path = '', hidden?: Set<string>): unknown {
    if (this.hides(path)) return hide(value, hidden);
    return this.#redact(value, [...this.#above, ...namedSteps(path)], hidden);
  }

  /** XML, JSON, a form or a URL. Text has no paths, so every field with a secret's name is hidden. */
  text(text: string, knownSecrets: Iterable<string> = []): string {
    return redactText(text, (name) => this.#hidesName(name), knownSecrets);
  }

  /** A violation quotes the bad value, so one about a secret keeps only its unquoted words. */
  violations(violations: readonly Violation[]): Violation[] {
    return violations.map(({ path, message }) => ({
      path,
      message: this.hides(path)
        ? message.replace(/"(?:[^"\\]|\\.)*"|(?<=\b(?:not|received|got) )[-\d][\d.e+]*/g, REDACTED)
        : redactLiterals(this.text(message), (name) => this.#hidesName(name)),
    }));
  }

  #hidesName(written: string): boolean {
    const name = normalise(written);
    return isSecretName(name) || this.#userPaths.some((steps) => steps.at(-1) === name);
  }

  #endsInSecret(steps: readonly string[]): boolean {
    return (
      isSecretName(steps.at(-1) ?? '') ||
      this.#userPaths.some((wanted) =>
        wanted.every((step, index) => steps.at(index - wanted.length) === step),
      )
    );
  }

  #redact(value: unknown, steps: readonly string[], hidden: Set<string> | undefined): unknown {
    if (Array.isArray(value)) return value.map((entry) => this.#redact(entry, steps, hidden));
    // A field can hold a whole document or a URL, with secrets of its own.
    if (typeof value === 'string') return /[<{=@]/.test(value) ? this.text(value) : value;
    if (isAsymmetricMatcher(value) && typeof value.sample === 'object') {
      const sample = this.#redact(value.sample, steps, hidden);
      return Object.assign(Object.create(Object.getPrototypeOf(value) as object) as object, value, {
        sample,
      });
    }
    if (!isDataObject(value)) return value;
    return mapFields(value, (field, name) => {
      const inner = [...steps, normalise(name)];
      return this.#endsInSecret(inner) ? hide(field, hidden) : this.#redact(field, inner, hidden);
    });
  }
}

function hide(value: unknown, hidden: Set<string> | undefined): unknown {
  if (value === undefined || value === null) return value;
  if (Array.isArray(value)) return value.map((entry) => hide(entry, hidden));
  if (isPlainObject(value)) return mapFields(value, (field) => hide(field, hidden));
  if (typeof value === 'string' || typeof value === 'number') hidden?.add(String(value));
  return REDACTED;
}
