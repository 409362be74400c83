import { formatValue, isPlainObject, messageOf, suggest, UsageError } from '@rehearsal/support';
import { nameKey } from '../names';

/** The user's names for things in the model. It notices those that name nothing. */
export class NameMapping<Value> {
  readonly #entries = new Map<string, { readonly written: string; readonly value: Value }>();
  readonly #seen = new Set<string>();

  /**
   * @param subject What its keys name, for errors.
   * @param read Gives undefined for what is not `wanted`.
   */
  constructor(
    private readonly option: string,
    private readonly subject: string,
    { wanted, read }: { readonly wanted: string; readonly read: (value: unknown) => Value | undefined },
    given: unknown = {},
  ) {
    if (!isPlainObject(given))
      throw new UsageError(`The ${option} option must be an object, not ${formatValue(given)}.`);
    for (const [written, stated] of Object.entries(given)) {
      let value: Value | undefined;
      try {
        value = read(stated);
      } catch (error) {
        throw new UsageError(`The ${option} option, at "${written}": ${messageOf(error)}`, { cause: error });
      }
      if (value === undefined)
        throw new UsageError(
          `The ${option} option must map "${written}" to ${wanted}, not ${formatValue(stated)}.`,
        );
      this.#entries.set(nameKey(written), { written, value });
    }
  }

  /** What the first of these names that has an entry is mapped to. */
  lookUp(names: readonly string[]): Value | undefined {
    for (const name of names) this.#seen.add(name);
    return names.map((name) => this.#entries.get(nameKey(name))?.value).find((value) => value !== undefined);
  }

  checkAllUsed(file: string): void {
    const keys = new Set([...this.#seen].map(nameKey));
    for (const [key, { written }] of this.#entries) {
      if (keys.has(key)) continue;
      throw new UsageError(
        `The ${this.option} option maps "${written}", but ${file} has no such ${this.subject}. ${suggest(written, this.#seen)}`,
      );
    }
  }
}
