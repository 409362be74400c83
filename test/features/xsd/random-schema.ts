import { BUILT_IN_TYPES, Dice, randomSimpleType } from './random-simple-type';
import {
  all,
  attribute,
  choice,
  complexType,
  element,
  extension,
  order,
  schemaFile,
  sequence,
  simpleType,
  type Schemas,
} from './schema-text';

const OCCURRENCES = [
  [1, 1],
  [1, 1],
  [1, 1],
  [0, 1],
  [0, 1],
  [0, 'unbounded'],
  [1, 'unbounded'],
  [2, 3],
  [0, 2],
];
const CONSTRAINTS = [
  ['int', '7'],
  ['string', 'usual'],
  ['boolean', '1'],
  ['decimal', '1.50'],
] as const;

/** Makes up one valid schema. No name comes twice, so that no content model is ambiguous. */
class SchemaMaker {
  readonly definitions: string[] = [];
  #names = 0;

  constructor(
    readonly dice: Dice,
    readonly prefix: string,
    /** The complex types that are finished, and so may be required. */
    readonly types: string[] = [],
  ) {}

  /** A named complex type. Half the time, others derive from it. */
  complexType(depth: number): string {
    const { dice } = this;
    const name = this.#name('Type');
    const qualified = `${this.prefix}:${name}`;
    const isDerivedFrom = dice.oneIn(2);
    const mixed = dice.oneIn(8) ? 'mixed="true"' : '';
    const abstract = isDerivedFrom && dice.oneIn(2) ? 'abstract="true"' : '';
    const recursion = dice.oneIn(4) ? element(this.#name('e'), qualified, 'minOccurs="0"') : '';
    const content = sequence([this.#group(depth), recursion]) + this.attributes();
    this.definitions.push(complexType(content, `name="${name}" ${mixed} ${abstract}`));
    for (let base = qualified, more = isDerivedFrom; more; more = dice.oneIn(3)) {
      const derived = this.#name('Type');
      this.definitions.push(
        complexType(extension(base, this.#group(0) + this.attributes()), `name="${derived}" ${mixed}`),
      );
      base = `${this.prefix}:${derived}`;
    }
    this.types.push(qualified);
    return qualified;
  }

  /** The content of an anonymous complex type. */
  content(depth: number): string {
    const { dice } = this;
    const member = (): string => this.#element(depth, `minOccurs="${dice.below(2)}"`);
    if (dice.oneIn(6)) return all([member(), ...dice.several(3, member)]) + this.attributes();
    if (!dice.oneIn(6)) return this.#group(depth) + this.attributes();
    const any = `<xs:any namespace="urn:open" processContents="${dice.pick(['lax', 'skip'])}" ${this.#occurs()}/>`;
    return `${sequence([this.#group(depth), any])}<xs:anyAttribute namespace="urn:open" processContents="lax"/>`;
  }

  attributes(): string {
    const { dice } = this;
    const attributes = dice.several(2, () => {
      const [type, text] = dice.pick(CONSTRAINTS);
      if (dice.oneIn(4))
        return attribute(this.#name('a'), type, `${dice.pick(['default', 'fixed'])}="${text}"`);
      return attribute(
        this.#name('a'),
        this.#simpleType(),
        dice.pick(['', 'use="required"', 'form="qualified"']),
      );
    });
    return dice.oneIn(5)
      ? `<xs:attributeGroup ref="${this.#define('attributeGroup', attributes.join(''))}"/>`
      : attributes.join('');
  }

  #name(stem: string): string {
    return `${stem}${this.prefix.toUpperCase()}${++this.#names}`;
  }

  #define(tag: string, content: string, more = ''): string {
    const name = this.#name(tag);
    this.definitions.push(`<xs:${tag} name="${name}" ${more}>${content}</xs:${tag}>`);
    return `${this.prefix}:${name}`;
  }

  #occurs(): string {
    const [min, max] = this.dice.pick(OCCURRENCES);
    return `minOccurs="${min}" maxOccurs="${max}"`;
  }

  #simpleType(): string {
    return this.dice.oneIn(3)
      ? this.#define('simpleType', randomSimpleType(this.dice))
      : `xs:${this.dice.pick(BUILT_IN_TYPES)}`;
  }

  #type(depth: number): string {
    const { dice, types } = this;
    const roll = dice.below(depth > 0 ? 12 : 8);
    if (roll === 0) return simpleType(randomSimpleType(dice));
    if (roll === 1) return complexType(extension(this.#simpleType(), this.attributes(), 'simple'));
    if (roll === 2 && dice.oneIn(3)) return 'anyType';
    if (roll < 8) return this.#simpleType();
    if (roll < 10) return complexType(this.content(depth - 1));
    return roll === 10 && types.length > 0 ? dice.pick(types) : this.complexType(depth - 1);
  }

  #element(depth: number, occurs: string): string {
    const { dice } = this;
    const [type, text] = dice.pick(CONSTRAINTS);
    if (dice.oneIn(10))
      return element(this.#name('e'), type, `${occurs} ${dice.pick(['default', 'fixed'])}="${text}"`);
    if (!dice.oneIn(8))
      return element(
        this.#name('e'),
        this.#type(depth),
        `${occurs} ${dice.pick(['', '', 'nillable="true"', 'form="unqualified"'])}`,
      );
    const head = this.#define('element', '', `type="${this.#simpleType()}" abstract="${dice.oneIn(2)}"`);
    this.#define(
      'element',
      '',
      `substitutionGroup="${this.#define('element', '', `substitutionGroup="${head}"`)}"`,
    );
    return `<xs:element ref="${head}" ${occurs}/>`;
  }

  #group(depth: number, nesting = 2): string {
    const { dice } = this;
    const member = (): string =>
      nesting > 0 && dice.oneIn(5) ? this.#group(depth, nesting - 1) : this.#element(depth, this.#occurs());
    const compose = dice.pick([sequence, sequence, choice]);
    const members = [member(), ...dice.several(3, member)];
    const occurs = dice.oneIn(2) ? this.#occurs() : '';
    return dice.oneIn(5)
      ? `<xs:group ref="${this.#define('group', compose(members))}" ${occurs}/>`
      : compose(members, occurs);
  }
}

/** Two schemas, one importing the other. The same seed gives the same pair. */
export function randomSchemas(seed: number): Schemas {
  const dice = new Dice(seed);
  const imported = new SchemaMaker(dice, 'b');
  const main = new SchemaMaker(dice, 'a', [imported.complexType(0)]);
  const root = order(main.content(2));
  return {
    schema: `<xs:import namespace="urn:b" schemaLocation="b.xsd"/>\n${[root, ...main.definitions].join('\n')}`,
    files: {
      'b.xsd': schemaFile(imported.definitions.join('\n'), 'urn:b', dice.pick(['qualified', 'unqualified'])),
    },
  };
}
