import { expandedName } from '@rehearsal/xml';
import { ANY_SIMPLE_TYPE } from './built-in-types';
import type { ComponentSource } from './component-source';
import type { AttributeUse, Wildcard } from './components';
import { readWildcard } from './read-particle';
import type { SchemaNode } from './schema-node';

export interface DeclaredAttributes {
  /** By expanded name. A prohibited attribute is there as undefined. */
  readonly uses: Map<string, AttributeUse | undefined>;
  wildcard: Wildcard | undefined;
}

export function combineWildcards(
  own: Wildcard | undefined,
  other: Wildcard | undefined,
  quantifier: 'some' | 'every',
): Wildcard | undefined {
  if (own === undefined || other === undefined) return own ?? other;
  return {
    admits: (namespace) => [own, other][quantifier]((wildcard) => wildcard.admits(namespace)),
    mentioned: [...own.mentioned, ...other.mentioned],
    process: own.process,
  };
}

export function readAttribute(node: SchemaNode, model: ComponentSource): AttributeUse {
  const required = node.attribute('use') === 'required';
  const reference = node.reference('ref');
  if (reference === undefined) {
    return {
      ...node.declaredName,
      type: model.simpleTypeIn(node, 'type'),
      required,
      constraint: node.constraint,
    };
  }
  const { namespace, name } = reference;
  const global = model.definitions.follow('attribute', reference);
  if (global === undefined && !model.definitions.isUnsupplied(namespace))
    model.definitions.missing('attribute', reference);
  const declared = global
    ? model.guarded(global, () => readAttribute(global, model))
    : { namespace, name, type: ANY_SIMPLE_TYPE, constraint: undefined };
  return { ...declared, required, constraint: node.constraint ?? declared.constraint };
}

/** The attributes that `owner` declares, with those of its attribute groups. */
export function readAttributes(
  owner: SchemaNode,
  model: ComponentSource,
  found: DeclaredAttributes = { uses: new Map(), wildcard: undefined },
): DeclaredAttributes {
  const { definitions } = model;
  const any = owner.child('anyAttribute');
  found.wildcard = combineWildcards(found.wildcard, any && readWildcard(any), 'every');
  for (const node of owner.children('attribute', 'attributeGroup')) {
    if (node.tag === 'attribute') {
      const use = readAttribute(node, model);
      found.uses.set(expandedName(use), node.attribute('use') === 'prohibited' ? undefined : use);
      continue;
    }
    const reference = node.resolve(node.required('ref'));
    const group = definitions.followToOriginal('attributeGroup', reference);
    if (group !== undefined) model.guarded(group, () => readAttributes(group, model, found));
    else if (!definitions.isUnsupplied(reference.namespace)) definitions.missing('attributeGroup', reference);
  }
  return found;
}
