import { FileError, isPlainObject, type PlainObject } from '@rehearsal/support';

export type Step = string | number;

/** A place in a Compose file. Its errors never quote a value, which may be a secret. */
export class Spot {
  constructor(
    readonly file: string,
    private readonly lineOf: (steps: readonly Step[]) => number,
    readonly steps: readonly Step[] = [],
  ) {}

  at(...steps: Step[]): Spot {
    return new Spot(this.file, this.lineOf, [...this.steps, ...steps]);
  }

  error(problem: string, options?: ErrorOptions): FileError {
    const name = this.steps.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('');
    const place = { file: this.file, line: this.lineOf(this.steps) };
    return new FileError(name ? `${name.slice(1)}: ${problem}` : problem, place, options);
  }

  mapping(value: unknown): PlainObject {
    if (value === null || value === undefined) return {};
    if (!isPlainObject(value)) throw this.error('this must be a mapping.');
    return value;
  }

  /** Reads each item of a list. */
  list<Item>(value: unknown, read: (item: unknown, spot: Spot) => Item): Item[] {
    if (value === null || value === undefined) return [];
    if (!Array.isArray(value)) throw this.error('this must be a list.');
    return value.map((item, index) => read(item, this.at(index)));
  }

  text(value: unknown): string {
    if (typeof value === 'string') return value;
    if (typeof value === 'number' || typeof value === 'boolean') return String(value);
    throw this.error(
      isPlainObject(value) ? 'this must be text. Quote it if it has ": " in it.' : 'this must be text.',
    );
  }

  texts(value: unknown): string[] {
    return this.list(value, (item, spot) => spot.text(item));
  }

  /** A variable gives text, so `"true"` counts too. */
  flag(value: unknown): boolean {
    const text = this.text(value);
    if (!/^(true|false|y|n|yes|no|on|off)$/i.test(text)) throw this.error('this must be true or false.');
    return /^(true|y|yes|on)$/i.test(text);
  }

  count(value: unknown): number {
    if (!/^\d+$/.test(this.text(value))) throw this.error('this must be a whole number.');
    return Number(value);
  }
}
