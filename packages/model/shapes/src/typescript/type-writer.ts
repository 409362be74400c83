import { compareDecimals } from '@rehearsal/support';
import { fieldsByName, fieldsIn, occurrencesOf } from '../content-model';
import { optionsOf } from '../describe-shape';
import type { ArrayShape, Field, NumberShape, ObjectShape, Shape } from '../shape';
import { docComment, pascalCase, propertyKey, quoted, unionOf } from './source-text';

/** `decoded`: what decoding gives. `input`: what may be given, which is more. */
export type TypeView = 'decoded' | 'input';

/** The names that generated code itself uses. */
const RESERVED = ['Buffer', 'Date', 'Item', 'Record', 'Uint8Array', 'Array', 'ReadonlyArray'];
const DIGITS_OF_A_DOUBLE = 15;

function literalOf(value: unknown): string | undefined {
  if (typeof value === 'string') return quoted(value);
  const isLiteral =
    value === null || typeof value === 'boolean' || (typeof value === 'number' && Number.isFinite(value));
  return isLiteral ? String(value) : undefined;
}

function isAlwaysNumber({
  precision,
  integer,
  minimum,
  maximum,
  totalDigits = Infinity,
}: NumberShape): boolean {
  const isSafe =
    compareDecimals(minimum ?? '', Number.MIN_SAFE_INTEGER) >= 0 &&
    compareDecimals(maximum ?? '', Number.MAX_SAFE_INTEGER) <= 0;
  return precision !== 'exact' || totalDigits <= DIGITS_OF_A_DOUBLE || (integer && isSafe);
}

function listOf(alternatives: readonly string[], view: TypeView): string {
  const entry = unionOf(alternatives);
  return `${view === 'input' ? 'readonly ' : ''}${/^\w+$/.test(entry) ? entry : `(${entry})`}[]`;
}

/** Writes shapes as TypeScript types. Each object becomes an interface, so recursion needs no care. */
export class TypeWriter {
  readonly #taken = new Set(RESERVED);
  readonly #names = { decoded: new Map<Shape, string>(), input: new Map<Shape, string>() };
  /** Objects are declared one after the other, since a huge schema would overflow the stack. */
  readonly #declarations: (() => string)[] = [];
  readonly #openArrays = new Set<Shape>();
  /** Whether any type so far refers to `Item`, which then has to be imported. */
  usesItem = false;

  /** A type name like `wanted` that nothing else has. */
  claimName(wanted: string): string {
    const base = pascalCase(wanted).replace(/^(?=\d|$)/, 'Type');
    let name = base;
    for (let count = 2; this.#taken.has(name); count++) name = `${base}${count}`;
    this.#taken.add(name);
    return name;
  }

  /** The alternatives of the type. @param hint What to call it, if it needs a name and has none. */
  typeOf(shape: Shape, view: TypeView, hint: string): string[] {
    this.usesItem ||= view === 'input';
    const literals = shape.values?.map(literalOf);
    const alternatives = literals?.every((literal) => literal !== undefined)
      ? literals
      : shape.kind === 'union'
        ? this.#union(optionsOf(shape), view, shape.name ?? hint)
        : this.#ofKind(shape, view, hint);
    return view === 'input' ? [...alternatives.filter((type) => type !== 'Item'), 'Item'] : alternatives;
  }

  /**
   * The type of the key `name` of an object, and whether it may be left out.
   * @param isWanted Picks among the options of a field that is not an array.
   */
  fieldOf(
    shape: ObjectShape,
    name: string,
    view: TypeView,
    hint: string,
    isWanted?: (option: Shape) => boolean,
  ): { types: string[]; isOptional: boolean } {
    const fields = fieldsIn(shape.content).filter((field) => field.name === name);
    const [{ repeated, defaulted }] = fields as [Field];
    const options = fields.flatMap((field) =>
      isWanted && !repeated ? optionsOf(field.shape).filter(isWanted) : [field.shape],
    );
    const types = options.flatMap((option) => this.typeOf(option, view, `${hint} ${name}`));
    const isSupplied = view === 'decoded' && (repeated || defaulted);
    return {
      types: repeated ? [listOf(types, view)] : types,
      isOptional: !isSupplied && occurrencesOf(name, shape.content)[0] === 0,
    };
  }

  /** Of every type that was named so far. */
  declarations(): string[] {
    const written: string[] = [];
    for (const declare of this.#declarations) written.push(declare());
    return written;
  }

  /** Beside its derived types, a base type is told apart by having no `@xsi:type`. */
  #union(options: readonly Shape[], view: TypeView, hint: string): string[] {
    const isLabelled = (option: Shape): boolean =>
      option.kind === 'object' && fieldsByName(option).has('@xsi:type');
    const hasDerived = options.some(isLabelled);
    return options.flatMap((option) =>
      this.typeOf(option, view, hint).map((type, index) =>
        hasDerived && index === 0 && option.kind === 'object' && !isLabelled(option)
          ? `(${type} & { '@xsi:type'?: undefined })`
          : type,
      ),
    );
  }

  #ofKind(shape: Shape, view: TypeView, hint: string): string[] {
    const isInput = view === 'input';
    switch (shape.kind) {
      case 'null':
      case 'boolean':
        return [shape.kind];
      case 'string':
        return isInput && /^(date|time|dateTime(Stamp)?|date-time|gYear(Month)?)$/.test(shape.format ?? '')
          ? ['string', 'Date']
          : ['string'];
      case 'number':
        if (isAlwaysNumber(shape)) return ['number'];
        return ['number', '`${number}`', ...(isInput ? ['bigint'] : [])];
      case 'binary':
        return [isInput ? 'Uint8Array' : 'Buffer'];
      case 'array':
        return [this.#array(shape, view, hint)];
      case 'object':
        return [this.#named(shape, view, hint, (name, base) => this.#interface(shape, view, name, base))];
      default:
        return ['unknown'];
    }
  }

  #named(
    shape: Shape,
    view: TypeView,
    hint: string,
    declare: (name: string, base: string) => string,
  ): string {
    const known = this.#names[view].get(shape);
    if (known !== undefined) return known;
    const base = shape.name ?? hint;
    const name = this.claimName(view === 'input' ? `${base} Input` : base);
    this.#names[view].set(shape, name);
    this.#declarations.push(() => docComment(shape.description) + declare(name, base));
    return name;
  }

  #array(shape: ArrayShape, view: TypeView, hint: string): string {
    const write = (): string => {
      const entries = [...(shape.prefix ?? []), shape.items];
      return listOf(
        entries.flatMap((entry) => this.typeOf(entry, view, `${shape.name ?? hint} Entry`)),
        view,
      );
    };
    if (this.#openArrays.has(shape) || this.#names[view].has(shape)) {
      return this.#named(shape, view, hint, (name) => `export type ${name} = ${write()};\n`);
    }
    this.#openArrays.add(shape);
    const type = write();
    this.#openArrays.delete(shape);
    return type;
  }

  #interface(shape: ObjectShape, view: TypeView, name: string, base: string): string {
    const declared = [...fieldsByName(shape).values()].map(([field]) => field);
    const lines = declared
      .filter((field) => !field.synthetic)
      .map((field) => {
        const { types, isOptional } = this.fieldOf(shape, field.name, view, base);
        const type = unionOf(isOptional && view === 'input' ? [...types, 'undefined'] : types);
        const ofType = field.shape.kind === 'object' ? undefined : field.shape.description;
        const comment = docComment(field.description ?? ofType, '  ');
        return `${comment}  ${propertyKey(field.name)}${isOptional ? '?' : ''}: ${type};\n`;
      });
    // Nearly every JSON object is open; saying so in its type would let each misspelt field pass.
    const isOpenOnPurpose =
      declared.some((field) => field.synthetic) || (shape.additional?.kind ?? 'any') !== 'any';
    if (lines.length === 0) {
      const others = shape.additional ? this.typeOf(shape.additional, view, `${base} Value`) : [];
      lines.push(`  [name: string]: ${unionOf(others)};\n`);
    } else if (isOpenOnPurpose) {
      lines.push('  [name: string]: unknown;\n');
    }
    return `export interface ${name} {\n${lines.join('')}}\n`;
  }
}
