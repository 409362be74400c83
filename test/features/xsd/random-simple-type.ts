import { restriction, simpleType } from './schema-text';

/** Seeded choices, by mulberry32. */
export class Dice {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed, 0x9e3779b1);
  }

  below(limit: number): number {
    this.#state = (this.#state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.#state ^ (this.#state >>> 15), this.#state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) % limit;
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<Option>(options: readonly Option[]): Option {
    return options[this.below(options.length)] as Option;
  }

  several<Made>(most: number, make: () => Made): Made[] {
    return Array.from({ length: this.below(most + 1) }, make);
  }
}

export const BUILT_IN_TYPES =
  `string normalizedString token boolean int short byte unsignedInt long unsignedLong integer
  positiveInteger negativeInteger decimal float double date time dateTime duration gYear gYearMonth gMonthDay gDay gMonth
  base64Binary hexBinary language NCName NMTOKEN NMTOKENS QName anyURI`.split(/\s+/);

const PATTERNS = [
  '[A-Z]{2}-\\d{3}',
  '(ab|c)+',
  '[^a-z]?x*',
  '[a-z-[aeiou]]{1,4}',
  '\\p{Lu}\\p{Ll}*',
  '.{2}\\s\\S',
  '$\\d+(\\.\\d\\d)?',
];

function randomRestriction(dice: Dice): string {
  const low = dice.below(200) - 100;
  const size = dice.below(4);
  const [min, max] = [
    dice.pick(['minInclusive', 'minExclusive']),
    dice.pick(['maxInclusive', 'maxExclusive']),
  ];
  return dice.pick([
    restriction(dice.pick(['string', 'token', 'hexBinary', 'base64Binary']), {
      minLength: size,
      maxLength: size + dice.below(4),
    }),
    restriction('string', { pattern: dice.pick(PATTERNS) }),
    restriction(dice.pick(['string', 'token']), { enumeration: ['on', 'off', 'x &amp; y'].slice(size % 3) }),
    restriction(dice.pick(['int', 'decimal', 'double']), { enumeration: [low, low + 1] }),
    restriction(dice.pick(['int', 'long', 'decimal', 'double', 'float']), {
      [min]: low,
      [max]: low + 2 + dice.below(50),
    }),
    restriction('decimal', { totalDigits: size + 1 + dice.below(16), fractionDigits: size }),
    restriction('date', { [min]: `${2000 + low}-02-27`, [max]: `${2000 + low + size}-03-02` }),
  ]);
}

/** The content of a `simpleType`. */
export function randomSimpleType(dice: Dice): string {
  if (dice.oneIn(6))
    return `<xs:list itemType="xs:${dice.pick(['int', 'boolean', 'date', 'NCName', 'double'])}"/>`;
  if (!dice.oneIn(6)) return randomRestriction(dice);
  return `<xs:union memberTypes="xs:${dice.pick(['int', 'boolean', 'date'])}">${simpleType(randomRestriction(dice))}</xs:union>`;
}
