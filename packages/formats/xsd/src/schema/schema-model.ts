import { lazy } from '@rehearsal/support';
import type { QualifiedName } from '@rehearsal/xml';
import { memoize } from '../memoize';
import { ANY_SIMPLE_TYPE, ANY_TYPE, builtInType } from './built-in-types';
import type { ComponentSource } from './component-source';
import { plainElement, type ElementDeclaration, type SimpleType, type Type } from './components';
import type { Definitions } from './definitions';
import { encodingType } from './encoding-types';
import { Hierarchy } from './hierarchy';
import { isEncodingNamespace, isSchemaNamespace } from './namespaces';
import { readComplexType } from './read-complex-type';
import { readIdentities } from './read-identities';
import { readSimpleType } from './read-simple-type';
import type { Reference, SchemaNode } from './schema-node';

function predefinedType({ namespace, name }: QualifiedName): Type | undefined {
  if (isSchemaNamespace(namespace)) return builtInType(name);
  return isEncodingNamespace(namespace) ? encodingType(namespace, name) : undefined;
}

/** Turns definitions into components, each once and only when something needs it. */
export class SchemaModel implements ComponentSource {
  readonly hierarchy: Hierarchy = new Hierarchy(this);
  readonly #reading = new Set<SchemaNode>();

  constructor(readonly definitions: Definitions) {}

  readonly typeOf = memoize((node: SchemaNode): Type =>
    this.guarded(node, () =>
      node.tag === 'simpleType' ? readSimpleType(node, this) : readComplexType(node, this),
    ),
  );

  readonly elementOf = memoize((node: SchemaNode): ElementDeclaration => {
    const identities = lazy(() => readIdentities(node, this.definitions));
    return {
      ...node.declaredName,
      type: lazy(() => {
        // A broken constraint fails where a broken type would.
        identities();
        return this.guarded(node, () => this.#elementType(node));
      }),
      identities,
      nillable: node.flag('nillable') || node.flag('nullable'),
      abstract: node.flag('abstract'),
      blocked: node.blocked,
      constraint: node.constraint,
    };
  });

  guarded<Result>(node: SchemaNode, read: () => Result): Result {
    if (this.#reading.has(node))
      node.fail(`the ${node.tag} "${node.attribute('name')}" is defined in terms of itself.`);
    this.#reading.add(node);
    try {
      return read();
    } finally {
      this.#reading.delete(node);
    }
  }

  findType(name: QualifiedName): Type | undefined {
    const predefined = predefinedType(name);
    const node = predefined ? undefined : this.definitions.find('type', name);
    return node ? this.typeOf(node) : predefined;
  }

  type(reference: Reference): Type {
    const { name, namespace, otherwise = [] } = reference;
    let type = this.findType(reference);
    for (const other of otherwise) type ??= this.findType({ namespace: other, name });
    if (type !== undefined) return type;
    if (this.definitions.isUnsupplied(namespace)) return ANY_TYPE;
    // Some generators name an element where its type is meant.
    const element = this.definitions.own('element', reference);
    if (element && !this.#reading.has(element)) return this.elementOf(element).type();
    // Contracts in use refer to types that they never define, and the rest of the message is still good.
    return this.definitions.isLeftOut(reference) ? ANY_TYPE : this.definitions.missing('type', reference);
  }

  baseType(reference: Reference): Type {
    const node = reference.within?.original && this.definitions.followToOriginal('type', reference);
    return node ? this.typeOf(node) : this.type(reference);
  }

  simpleTypeIn(node: SchemaNode, name: string): SimpleType {
    const reference = node.reference(name);
    const inline = node.child('simpleType');
    return this.asSimple(
      reference ? this.baseType(reference) : inline ? this.typeOf(inline) : ANY_TYPE,
      node,
    );
  }

  asSimple(type: Type, usedAt: SchemaNode): SimpleType {
    if (type.kind === 'simple') return type;
    if (type.kind === 'any') return ANY_SIMPLE_TYPE;
    const text = type.kind === 'complex' ? type.text : undefined;
    return (
      text ?? usedAt.fail(`<${usedAt.tag}> needs a simple type, but "${type.name?.name}" has child elements.`)
    );
  }

  /** The contract's own declaration of an element that a wildcard admits. */
  findElement(name: QualifiedName): ElementDeclaration | undefined {
    const node = this.definitions.own('element', name);
    return node && this.elementOf(node);
  }

  element(reference: Reference): ElementDeclaration {
    const node = this.definitions.follow('element', reference);
    if (node !== undefined) return this.elementOf(node);
    if (this.definitions.isUnsupplied(reference.namespace)) return plainElement(reference, () => ANY_TYPE);
    const type = isEncodingNamespace(reference.namespace) ? predefinedType(reference) : undefined;
    return type ? plainElement(reference, () => type) : this.definitions.missing('element', reference);
  }

  #elementType(node: SchemaNode): Type {
    const inline = node.child('complexType', 'simpleType');
    if (inline !== undefined) return this.typeOf(inline);
    const reference = node.reference('type');
    if (reference !== undefined) return this.type(reference);
    const head = node.reference('substitutionGroup');
    return head ? this.element(head).type() : ANY_TYPE;
  }
}
