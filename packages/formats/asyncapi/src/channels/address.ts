import { escapeRegExp } from '@rehearsal/support';

const PARAMETER = /\{([^{}]+)\}/g;
/** A parameter, or a broker's wildcard that is a whole level. Documents use both. */
const VARIABLE = /\{([^{}]+)\}|(?<=^|[./])[+*#](?=$|[./])/g;

/** A template such as `orders/{id}`. A parameter stays within its level. */
export class Address {
  readonly names: readonly string[];
  /** How many of its characters are fixed. Of two addresses that match a topic, the one with more is meant. */
  readonly precision: number;
  readonly separator: '/' | '.' | undefined;
  readonly #pattern: RegExp | undefined;

  constructor(readonly template: string) {
    const fixed = template.replace(VARIABLE, '');
    this.names = [...template.matchAll(PARAMETER)].map(([, name = '']) => name);
    this.precision = fixed === template ? Infinity : fixed.length;
    this.separator = (['/', '.'] as const).find((separator) => fixed.includes(separator));
    const level = `[^${this.separator ?? ''}]`;
    let [source, end] = ['', 0];
    for (const { 0: text, 1: name, index } of template.matchAll(VARIABLE)) {
      const before = template.slice(end, index);
      // To a broker, `orders/#` takes `orders` too.
      if (text === '#' && before !== '')
        source += `${escapeRegExp(before.slice(0, -1))}(?:${escapeRegExp(before.slice(-1))}[^]*)?`;
      else source += escapeRegExp(before) + (name ? `(${level}+)` : text === '#' ? '[^]*' : `${level}*`);
      end = index + text.length;
    }
    this.#pattern =
      fixed === template ? undefined : new RegExp(`^${source}${escapeRegExp(template.slice(end))}$`);
  }

  /** The names of parameters never reach the wire. */
  get anonymous(): string {
    return this.template.replace(PARAMETER, '{}');
  }

  /** The text of each parameter, in the order of `names`. */
  match(topic: string): readonly string[] | undefined {
    if (this.#pattern === undefined) return topic === this.template ? this.names : undefined;
    return this.#pattern.exec(topic)?.slice(1);
  }

  fill(textOf: (name: string) => string): string {
    return this.template.replace(VARIABLE, (_, name?: string) => (name === undefined ? 'any' : textOf(name)));
  }

  filter(separator: '/' | '.'): string {
    const levels = this.anonymous.split(separator);
    const wildcard = separator === '/' ? '+' : '*';
    // With no levels of its own, a parameter may span several of the broker's.
    if (this.separator === undefined && this.#pattern) return '#';
    return levels.map((level) => (/\{\}|^[+*]$/.test(level) ? wildcard : level)).join(separator);
  }
}
