/**
 * What the plain values of a message may look like. XML Schema and JSON Schema both lower to it, so sampling,
 * arbitraries, generated types and contract comparison are written once. Shapes may form cycles through objects and
 * arrays: producers expose `content` and `items` as memoising getters, and give one object for one schema type.
 */
export type Shape =
  | AnyShape
  | NullShape
  | BooleanShape
  | StringShape
  | NumberShape
  | BinaryShape
  | ArrayShape
  | ObjectShape
  | UnionShape;

interface Described {
  /** The schema type's own name, where it has one. */
  readonly name?: string | undefined;
  readonly description?: string | undefined;
  /** An enumeration or a fixed value, as decoding gives them. */
  readonly values?: readonly unknown[] | undefined;
  /** The contract's own examples, as decoding gives them. Samples prefer those that are valid. */
  readonly examples?: readonly unknown[] | undefined;
  /** The schema's own verdict, for constraints that the other fields cannot say. Generators retry until it agrees. */
  readonly accepts?: ((value: unknown) => boolean) | undefined;
  /** Brings a generated value in line where retrying seldom would, as with references to keys. It keeps what is `given`. */
  readonly mend?: ((value: unknown, given?: unknown) => unknown) | undefined;
  /** The part of it that generators keep to, as with the names of an enumeration that also admits any number. */
  readonly usual?: Shape | undefined;
  /** How decoding would give a value that input may spell in several ways. Any other value is given back. */
  readonly asDecoded?: ((value: unknown) => unknown) | undefined;
}

interface Sized {
  /** In characters, bytes or entries. */
  readonly minLength?: number | undefined;
  readonly maxLength?: number | undefined;
}

/** Anything at all; a short string is always a valid one. */
export interface AnyShape extends Described {
  readonly kind: 'any';
}

export interface NullShape extends Described {
  readonly kind: 'null';
}

export interface BooleanShape extends Described {
  readonly kind: 'boolean';
}

export interface StringShape extends Described, Sized {
  readonly kind: 'string';
  /** A built-in XML Schema type (`dateTime`, `token`, `NCName`, `anyURI`) or a JSON Schema format (`date-time`, `uuid`). */
  readonly format?: string | undefined;
  /** Each must match. They are anchored where the schema language anchors them, and have no flag but `u`. */
  readonly patterns?: readonly RegExp[] | undefined;
}

export interface NumberShape extends Described {
  readonly kind: 'number';
  readonly integer: boolean;
  /**
   * `exact`: a number, or the decimal string when no number holds it. `small`: always a finite number.
   * `float`, `double`: always a number, perhaps infinite or NaN.
   */
  readonly precision: 'exact' | 'small' | 'float' | 'double';
  /** Bounds are decimal strings, so that those of `long` are exact. */
  readonly minimum?: string | undefined;
  readonly maximum?: string | undefined;
  readonly minimumExcluded?: boolean | undefined;
  readonly maximumExcluded?: boolean | undefined;
  readonly multipleOf?: string | undefined;
  readonly totalDigits?: number | undefined;
  readonly fractionDigits?: number | undefined;
  /** What its text must match. */
  readonly patterns?: readonly RegExp[] | undefined;
}

/** A `Buffer`. */
export interface BinaryShape extends Described, Sized {
  readonly kind: 'binary';
}

/** A JSON array, an `xs:list` or a SOAP-encoded array. A repeating element is a `Field` instead. */
export interface ArrayShape extends Described, Sized {
  readonly kind: 'array';
  readonly items: Shape;
  /** The shapes of the first entries, for a tuple. */
  readonly prefix?: readonly Shape[] | undefined;
  readonly unique?: boolean | undefined;
}

export interface ObjectShape extends Described {
  readonly kind: 'object';
  readonly content: Group;
  /** The shape of fields that `content` does not name; undefined when there may be none. */
  readonly additional?: Shape | undefined;
  /** Which fields `additional` stands for, where that is not all of them. Only comparison looks at it. */
  readonly admits?: ((field: Pick<Field, 'name' | 'namespace'>) => boolean) | undefined;
  /** What the names of the `additional` fields spell, where that is not any text. */
  readonly keys?: Shape | undefined;
  /** A key under which decoding keeps the bytes that the schema does not describe. */
  readonly reserved?: string | undefined;
  /** The shape of a value that names its own type, where there are too many types for a union. */
  readonly narrow?: ((value: object) => ObjectShape | undefined) | undefined;
}

/** Any one of the options: nillable values, derived types, `xs:union`, `oneOf`. With no options, nothing fits. */
export interface UnionShape extends Described {
  readonly kind: 'union';
  readonly options: readonly Shape[];
}

interface Occurring {
  readonly minOccurs: number;
  /** May be `Infinity`. */
  readonly maxOccurs: number;
}

/** A key of an object: a JSON property, an XML element, or `@attribute`, `#text` and `@xsi:type`. */
export interface Field extends Occurring {
  readonly kind: 'field';
  readonly name: string;
  /** Another name that input may give it. */
  readonly alias?: string | undefined;
  /** Its own, where its shape is shared with other fields. */
  readonly description?: string | undefined;
  /** Of an XML element or attribute; only comparison looks at it. */
  readonly namespace?: string | undefined;
  /** Of one occurrence. */
  readonly shape: Shape;
  /** The key always holds an array of all its occurrences anywhere in the object, empty when there is none. */
  readonly repeated: boolean;
  /** Decoding supplies the key when the message lacks it, as with an attribute's default; so samples always have it. */
  readonly defaulted?: boolean | undefined;
  /** What decoding gives in its absence, if the wire cannot tell the two apart. */
  readonly whenAbsent?: unknown;
  /** Generators leave it out unless it is required, as with an XML wildcard's stand-in. Types and diffs ignore it. */
  readonly synthetic?: boolean | undefined;
}

/** `sequence`: each member, in this order. `all`: each member, in any order. `choice`: one member. */
export interface Group extends Occurring {
  readonly kind: 'sequence' | 'all' | 'choice';
  readonly members: readonly (Field | Group)[];
}
