import { lazy } from '@rehearsal/support';
import { memoize } from '../memoize';
import { splitExpandedName } from '../simple/text-primitives';
import { builtInType } from './built-in-types';
import type { ComponentSource } from './component-source';
import type { ElementDeclaration, Type } from './components';
import type { DefinitionKind } from './definitions';
import type { Reference, SchemaNode } from './schema-node';

/** Whether `type` is `ancestor`, or comes from it by no method that is blocked. */
export function derivesFrom(type: Type, ancestor: Type, blocked: readonly string[] = []): boolean {
  for (let step: Type | undefined = type; step !== undefined; step = step.base) {
    if (step === ancestor) return true;
    if (blocked.includes(step.derivation)) return false;
  }
  const members =
    ancestor.kind === 'simple' && ancestor.variety.kind === 'union' ? ancestor.variety.members : [];
  return members.some((member) => derivesFrom(type, member, blocked));
}

export function isAbstract(type: Type): boolean {
  return type.kind === 'complex' && type.abstract;
}

/** The methods of derivation that may not stand in for an element's type. */
export function blockedFor(element: ElementDeclaration): string[] {
  const type = element.type();
  return [...element.blocked, ...(type.kind === 'complex' ? type.blocked : [])];
}

function baseReference(node: SchemaNode): Reference | undefined {
  let first = node;
  while (first.original) first = first.original;
  return first.child('complexContent', 'simpleContent')?.child('extension', 'restriction')?.reference('base');
}

/** What may stand in for what: derived types, and the members of substitution groups. */
export class Hierarchy {
  readonly #subtypes = lazy(() => this.#index('type', baseReference));
  readonly #members = lazy(() => this.#index('element', (node) => node.reference('substitutionGroup')));

  constructor(readonly model: ComponentSource) {}

  /** The concrete complex types that `xsi:type` may name in place of the element's own. */
  readonly alternatives = memoize((element: ElementDeclaration): readonly Type[] => {
    const declared = element.type();
    const node =
      declared.name && declared.kind === 'complex' && this.model.definitions.own('type', declared.name);
    const blocked = blockedFor(element);
    return (node ? descendants(this.#subtypes(), node) : [])
      .map(this.model.typeOf)
      .filter((type) => !isAbstract(type) && derivesFrom(type, declared, blocked));
  });

  /** What `@xsi:type` holds for a type: its local name, unless another type of the contract shares it. */
  labelOf({ name }: Type): string {
    if (name === undefined) return '';
    const [only, other] = this.#namespacesOf(name.name);
    return only === name.namespace && other === undefined ? name.name : `{${name.namespace}}${name.name}`;
  }

  /** The type that a label names. It may also be a built-in type, and a prefix is ignored. */
  labelled(label: string, element: ElementDeclaration): Type | undefined {
    if (label.startsWith('{')) return this.model.findType(splitExpandedName(label));
    const name = label.slice(label.indexOf(':') + 1);
    const types = this.#namespacesOf(name).flatMap(
      (namespace) => this.model.findType({ namespace, name }) ?? [],
    );
    return types.find((type) => derivesFrom(type, element.type())) ?? types[0] ?? builtInType(name);
  }

  /** The concrete elements that may stand where `head` is referred to, itself first. */
  substitutes(head: ElementDeclaration): ElementDeclaration[] {
    const node = head.blocked.includes('substitution')
      ? undefined
      : this.model.definitions.own('element', head);
    const members = (node ? descendants(this.#members(), node) : []).map(this.model.elementOf);
    const allowed = members.filter(
      (member) => head.blocked.length === 0 || derivesFrom(member.type(), head.type(), head.blocked),
    );
    return [head, ...allowed].filter((element) => !element.abstract);
  }

  #namespacesOf(name: string): string[] {
    const { definitions } = this.model;
    return definitions.namespaces.filter((namespace) => definitions.own('type', { namespace, name }));
  }

  #index(
    kind: DefinitionKind,
    parentOf: (node: SchemaNode) => Reference | undefined,
  ): Map<SchemaNode, SchemaNode[]> {
    const { definitions } = this.model;
    const children = new Map<SchemaNode, SchemaNode[]>();
    for (const node of definitions.all(kind)) {
      const reference = parentOf(node);
      const parent = reference && definitions.follow(kind, reference);
      if (parent === undefined) continue;
      if (!children.has(parent)) children.set(parent, []);
      children.get(parent)?.push(node);
    }
    return children;
  }
}

function descendants(
  children: ReadonlyMap<SchemaNode, readonly SchemaNode[]>,
  root: SchemaNode,
): SchemaNode[] {
  const found = new Set([root]);
  for (const node of found) for (const child of children.get(node) ?? []) found.add(child);
  return [...found].slice(1);
}

/** A content model also needs the members of substitution groups. */
export type ParticleSource = ComponentSource & { readonly hierarchy: Hierarchy };
