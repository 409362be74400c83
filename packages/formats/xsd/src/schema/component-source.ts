import type { QualifiedName } from '@rehearsal/xml';
import type { ElementDeclaration, SimpleType, Type } from './components';
import type { Definitions } from './definitions';
import type { Reference, SchemaNode } from './schema-node';

/** Where the reader of one definition gets the components that it refers to. */
export interface ComponentSource {
  readonly definitions: Definitions;
  /** The type that a `simpleType` or `complexType` defines. */
  readonly typeOf: (node: SchemaNode) => Type;
  readonly elementOf: (node: SchemaNode) => ElementDeclaration;
  findType(name: QualifiedName): Type | undefined;
  type(reference: Reference): Type;
  baseType(reference: Reference): Type;
  element(reference: Reference): ElementDeclaration;
  /** The simple type that the attribute `name` refers to, or else the one defined inside `node`. */
  simpleTypeIn(node: SchemaNode, name: string): SimpleType;
  asSimple(type: Type, usedAt: SchemaNode): SimpleType;
  /** Runs `read`, refusing a definition that needs itself. */
  guarded<Result>(node: SchemaNode, read: () => Result): Result;
}
