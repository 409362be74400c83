import {
  attributeOf,
  childElements,
  expandedName,
  textOf,
  type QualifiedName,
  type XmlElement,
} from '@rehearsal/xml';
import { layoutOf, TEXT_KEY } from '../content/layout';
import type { ElementDeclaration, NodePath, SimpleType, Type } from '../schema/components';
import { readAttribute } from '../schema/read-attributes';
import type { SchemaModel } from '../schema/schema-model';

/** What decoding took an element for. */
export interface Typing {
  readonly declaration: ElementDeclaration;
  readonly type: Type;
  readonly isNil: boolean;
}

export type Steps = readonly (string | number)[];

/** An element or an attribute of a message, with what its schema says of it. */
export interface TypedNode extends QualifiedName {
  /** The element itself, or the one that has the attribute. */
  readonly element: XmlElement;
  readonly parent: TypedNode | undefined;
  /** From its parent's plain value to its own. */
  readonly steps: Steps;
  readonly declaration?: ElementDeclaration | undefined;
  /** Undefined if it is nil or holds elements. */
  readonly text: string | undefined;
  /** Of its text; undefined if the schema does not say. */
  readonly type: SimpleType | undefined;
  /** Whether its text stands under `#text` in its plain value. */
  readonly wrapsText?: boolean;
  readonly attributes: TypedNode[];
  readonly children: TypedNode[];
}

function addAttributes(parent: TypedNode, type: Type | undefined, model: SchemaModel): void {
  const { element } = parent;
  const add = ({ namespace, name }: QualifiedName, key: string, text?: string, own?: SimpleType): void => {
    if (text === undefined) return;
    parent.attributes.push({
      namespace,
      name,
      element,
      parent,
      steps: [key],
      text,
      type: own,
      attributes: [],
      children: [],
    });
  };
  const layout = type?.kind === 'complex' ? layoutOf(type) : undefined;
  const uses = layout?.attributes ?? [];
  for (const use of uses)
    add(use, use.key, attributeOf(element, use.name, use.namespace) ?? use.constraint?.text, use.type);
  const wildcard = layout?.type.anyAttribute;
  for (const attribute of element.attributes) {
    if (uses.some(({ name, namespace }) => name === attribute.name && namespace === attribute.namespace))
      continue;
    const global =
      wildcard && wildcard.process !== 'skip' ? model.definitions.own('attribute', attribute) : undefined;
    add(
      attribute,
      `@${expandedName(attribute)}`,
      attribute.value,
      global && readAttribute(global, model).type,
    );
  }
}

export function typedTree(
  root: XmlElement,
  typings: ReadonlyMap<XmlElement, Typing>,
  model: SchemaModel,
): TypedNode {
  const build = (element: XmlElement, parent: TypedNode | undefined, steps: Steps): TypedNode => {
    const { declaration, type, isNil } = typings.get(element) ?? {};
    const layout = type?.kind === 'complex' ? layoutOf(type) : undefined;
    const children = childElements(element);
    const isText =
      !isNil && children.length === 0 && (layout === undefined || layout.type.text !== undefined);
    const node: TypedNode = {
      namespace: element.namespace,
      name: element.name,
      element,
      parent,
      steps,
      declaration,
      text: isText ? textOf(element) || (declaration?.constraint?.text ?? '') : undefined,
      type: type?.kind === 'simple' ? type : layout?.type.text,
      wrapsText: layout && (!layout.isBareText || type !== declaration?.type()),
      attributes: [],
      children: [],
    };
    addAttributes(node, type, model);
    const counts = new Map<string, number>();
    for (const child of children) {
      const declared = layout?.content.find(child);
      const slot = declared ?? layout?.content.wildcardFor(child.namespace)?.slot;
      const key = declared?.key ?? (slot ? expandedName(child) : child.name);
      const index = counts.get(key) ?? 0;
      counts.set(key, index + 1);
      node.children.push(build(child, node, (slot?.most ?? 1) > 1 ? [key, index] : [key]));
    }
    return node;
  };
  return build(root, undefined, []);
}

/** Where a node is in the message's plain value. */
export function stepsTo({ parent, steps }: TypedNode): Steps {
  return parent ? [...stepsTo(parent), ...steps] : steps;
}

export function stepsToText(node: TypedNode): Steps {
  return node.wrapsText ? [...stepsTo(node), TEXT_KEY] : stepsTo(node);
}

/** The element and all those below it, in document order. */
export function elementsFrom(node: TypedNode, found: TypedNode[] = []): TypedNode[] {
  found.push(node);
  for (const child of node.children) elementsFrom(child, found);
  return found;
}

export function select(from: TypedNode, paths: readonly NodePath[]): TypedNode[] {
  const found = paths.flatMap(({ atAnyDepth, steps }) =>
    steps.reduce(
      (nodes, { isAttribute, matches }) =>
        nodes.flatMap((node) => (isAttribute ? node.attributes : node.children).filter(matches)),
      atAnyDepth ? elementsFrom(from) : [from],
    ),
  );
  return paths.length > 1 ? [...new Set(found)] : found;
}
