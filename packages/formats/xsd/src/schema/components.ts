import type { NamespaceScope, QualifiedName } from '@rehearsal/xml';

/** A value as a schema writes it. The scope gives a qualified name its meaning. */
export interface Literal {
  readonly text: string;
  readonly scope: NamespaceScope | undefined;
}

export interface Bound {
  readonly text: string;
  readonly excluded: boolean;
}

export interface Pattern {
  readonly written: string;
  readonly expression: RegExp;
}

/** A type's own facets, laid over those that it inherits. */
export interface Facets {
  readonly whiteSpace: 'preserve' | 'replace' | 'collapse';
  readonly patterns: readonly Pattern[];
  readonly enumeration?: readonly Literal[];
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly lower?: Bound;
  readonly upper?: Bound;
  readonly totalDigits?: number;
  readonly fractionDigits?: number;
}

export type Derivation = 'extension' | 'restriction';

interface TypeBase {
  readonly name: QualifiedName | undefined;
  /** Undefined for `anyType` alone. */
  readonly base: Type | undefined;
  readonly derivation: Derivation;
  readonly description?: string | undefined;
}

export type Variety =
  | { readonly kind: 'atomic'; readonly builtIn: string }
  | { readonly kind: 'list'; readonly item: SimpleType }
  | { readonly kind: 'union'; readonly members: readonly SimpleType[] };

export interface SimpleType extends TypeBase {
  readonly kind: 'simple';
  readonly variety: Variety;
  readonly facets: Facets;
}

export interface ComplexType extends TypeBase {
  readonly kind: 'complex';
  readonly abstract: boolean;
  readonly blocked: readonly string[];
  readonly mixed: boolean;
  readonly attributes: readonly AttributeUse[];
  readonly anyAttribute: Wildcard | undefined;
  /** The type of its text, for simple content. */
  readonly text: SimpleType | undefined;
  readonly particle: Particle | undefined;
}

/** A SOAP-encoded array. */
export interface ArrayType extends TypeBase {
  readonly kind: 'array';
  /** The namespace of the SOAP encoding that it follows. */
  readonly encoding: string;
  readonly item: ElementDeclaration;
  readonly dimensions: number;
}

export interface AnyType extends TypeBase {
  readonly kind: 'any';
}

export type Type = SimpleType | ComplexType | ArrayType | AnyType;

export interface ValueConstraint extends Literal {
  readonly fixed: boolean;
}

export interface AttributeUse extends QualifiedName {
  readonly type: SimpleType;
  readonly required: boolean;
  readonly constraint: ValueConstraint | undefined;
}

/** One alternative of a selector or a field. */
export interface NodePath {
  readonly atAnyDepth: boolean;
  readonly steps: readonly {
    readonly isAttribute: boolean;
    readonly matches: (name: QualifiedName) => boolean;
  }[];
}

export interface Identity extends QualifiedName {
  readonly kind: 'unique' | 'key' | 'keyref';
  readonly selector: readonly NodePath[];
  readonly fields: readonly { readonly written: string; readonly paths: readonly NodePath[] }[];
  /** The key of a `keyref`. */
  readonly refers: QualifiedName | undefined;
}

export interface ElementDeclaration extends QualifiedName {
  /** Resolved at first use, which is what lets types be recursive. */
  readonly type: () => Type;
  readonly nillable: boolean;
  readonly abstract: boolean;
  readonly blocked: readonly string[];
  readonly constraint: ValueConstraint | undefined;
  readonly identities?: () => readonly Identity[];
}

export interface Wildcard {
  readonly admits: (namespace: string) => boolean;
  /** The namespaces that the schema names, whether to admit them or not. */
  readonly mentioned: readonly string[];
  readonly process: 'strict' | 'lax' | 'skip';
}

export interface Occurs {
  readonly min: number;
  readonly max: number;
}

export type Compositor = 'sequence' | 'choice' | 'all';

export type Particle = Occurs &
  (
    | { readonly kind: 'element'; readonly element: ElementDeclaration }
    | { readonly kind: 'wildcard'; readonly wildcard: Wildcard }
    | { readonly kind: Compositor; readonly members: readonly Particle[] }
  );

export const ONCE: Occurs = { min: 1, max: 1 };

/** An element that no schema declares, such as the accessor of a message part. */
export function plainElement({ namespace, name }: QualifiedName, type: () => Type): ElementDeclaration {
  return { namespace, name, type, nillable: false, abstract: false, blocked: [], constraint: undefined };
}
