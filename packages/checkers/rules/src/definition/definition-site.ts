import { formatValue, isPlainObject, joinPath, suggest, UsageError } from '@rehearsal/support';
import type { Path } from './pattern-leaves';

/** A fault in a rule. A rule file turns `path` into a line. */
export class DefinitionError extends UsageError {
  constructor(
    message: string,
    readonly path: Path,
  ) {
    super(message);
  }
}

/** A place in a rule's definition, so that every error names the rule and the part. */
export class DefinitionSite {
  constructor(
    readonly owner: string,
    readonly path: Path = [],
  ) {}

  static ofRule(name: string): DefinitionSite {
    return new DefinitionSite(`Rule "${name}"`);
  }

  at(...steps: Path): DefinitionSite {
    return new DefinitionSite(this.owner, [...this.path, ...steps]);
  }

  error(problem: string): DefinitionError {
    const place = this.path.length === 0 ? '' : `, at ${this.path.reduce<string>(joinPath, '')}`;
    return new DefinitionError(`${this.owner}${place}: ${problem}`, this.path);
  }

  /** Refuses anything but an object, and with `known`, one that has other keys. */
  object<Value>(value: Value, known?: readonly string[]): Value {
    if (!isPlainObject(value)) throw this.error(`expected an object, not ${formatValue(value)}.`);
    const stray = known && Object.keys(value).find((key) => !known.includes(key));
    if (known && stray !== undefined)
      throw this.at(stray).error(`there is no key "${stray}". ${suggest(stray, known)}`);
    return value;
  }

  list<Item>(value: readonly Item[] | undefined): readonly Item[] {
    if (value === undefined || Array.isArray(value)) return (value ?? []) as readonly Item[];
    throw this.error(`expected a list, not ${formatValue(value)}.`);
  }
}
