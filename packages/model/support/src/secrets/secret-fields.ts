import { splitPath } from '../values/field-path';
import { isDescriptive, secrecyInLeaf, secrecyOfName, type Secrecy } from './secret-names';

/** Steps that only say which part of a message is meant, so a user's path may leave them out. */
const MESSAGE_PARTS = ['body', 'headers', 'trailers', 'soapheaders', 'query', 'path'];

/** Where an object keeps what its own name promises. */
const OWN_VALUE = /^(#text|\$?value)$/i;

const FILE_NAME = /\.([cm]?[jt]sx?|py|rb|go|java|kt|cs|php|ya?ml|jsonl?|xml|xsd|wsdl|bpmn|env|txt)$/;

/** Without an attribute's mark, a namespace, a prefix or a position. */
export function localName(name: string): string {
  return !/[@{:[]/.test(name) ? name : name.replace(/^@|^\{.*\}|^[\w.-]+:|\[\d+\]$/g, '');
}

export function namedSteps(path: string): string[] {
  return splitPath(path)
    .filter((step) => !/^\d+$|^\*$|^#text$/.test(step))
    .map(localName);
}

/** A field's place in a message, and how secret that makes it. */
export interface FieldPlace {
  readonly name: string;
  readonly secrecy?: Secrecy | undefined;
  readonly parent?: FieldPlace | undefined;
}

export const TOP: FieldPlace = { name: '' };

/** Its name after that of the field above, as in `card number`. */
export function fieldOf({ name, parent }: FieldPlace): string {
  return `${parent?.name ?? ''} ${name}`;
}

function endsWith(place: FieldPlace | undefined, steps: readonly string[], last = steps.length - 1): boolean {
  return last < 0 || (place?.name.toLowerCase() === steps[last] && endsWith(place?.parent, steps, last - 1));
}

type Steps = readonly string[];

function stepsOf(userPath: string): Steps {
  const steps = namedSteps(userPath.toLowerCase());
  return steps.length > 1 && MESSAGE_PARTS.includes(steps[0] ?? '') ? steps.slice(1) : steps;
}

/** Text has no paths, so the last step of a user's path is enough there. */
function isNamedInText(written: string, paths: readonly Steps[]): boolean {
  if (paths.length === 0) return false;
  const names = splitPath(localName(written.slice(written.lastIndexOf(' ') + 1)).toLowerCase());
  return paths.some((steps) => names.includes(steps.at(-1) ?? ''));
}

/** Tells the secret fields, by their names and by the user's paths. */
export class SecretFields {
  readonly #hidden: readonly Steps[];
  readonly #shown: readonly Steps[];

  /**
   * A user's path matches wherever a field's own path ends with it; array positions do not count.
   * One that starts with `!` names a field that only sounds like a secret.
   */
  constructor(readonly paths: readonly string[]) {
    this.#hidden = paths.filter((path) => !path.startsWith('!')).map(stepsOf);
    this.#shown = paths.filter((path) => path.startsWith('!')).map((path) => stepsOf(path.slice(1)));
  }

  below(parent: FieldPlace, written: string): FieldPlace {
    const name = localName(written);
    const place = { name, parent };
    const matches = (steps: Steps): boolean => endsWith(place, steps);
    if (parent.secrecy === 'named' || this.#hidden.some(matches)) return { name, parent, secrecy: 'named' };
    if (this.#shown.some(matches)) return place;
    const isInherited = parent.secrecy === 'whole' || (parent.secrecy === 'leaf' && OWN_VALUE.test(name));
    if (isInherited) return { name, parent, secrecy: parent.secrecy };
    const own = parent.secrecy === undefined ? secrecyOfName(name) : secrecyInLeaf(name);
    return { name, parent, secrecy: own ?? (parent.secrecy === 'maybe' ? 'maybe' : undefined) };
  }

  at(parent: FieldPlace, path: string): FieldPlace {
    return namedSteps(path).reduce((place, step) => this.below(place, step), parent);
  }

  readonly inText = (written: string): Secrecy | undefined =>
    isNamedInText(written, this.#hidden) ? 'named' : this.byOwnName(written);

  /** Without the fields that merely end like a path to hide, whose values are not worth remembering. */
  readonly byOwnName = (written: string): Secrecy | undefined =>
    isNamedInText(written, this.#shown) ? undefined : secrecyInText(written);
}

/** A name in a text may be a path, as `user[password][0]` is, or follow a word of prose, as in `the token`. */
export function secrecyInText(written: string): Secrecy | undefined {
  const isPath = /[.[]/.test(written) && !FILE_NAME.test(written) && !isDescriptive(written);
  const isInSecret = isPath && splitPath(written).some((step) => secrecyOfName(step) === 'whole');
  return isInSecret ? 'whole' : secrecyOfName(written);
}
