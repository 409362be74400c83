import { getField, type PlainObject } from '@rehearsal/support';
import { listIn, objectIn, textIn } from '../references/nodes';
import type { Choice, Schema, SchemaGraph } from './schema';

interface Variant {
  readonly node: PlainObject;
  readonly property: string;
  readonly tags: readonly unknown[];
}

function branchesOf(set: SchemaGraph, node: PlainObject, keyword: string): PlainObject[] {
  return listIn(set.keywordsOf(node)[keyword]).map((branch) => set.resolve(branch));
}

/** What a node's discriminator chooses among: its `oneOf` or `anyOf`, or else the schemas that extend it. */
function variantsOf(set: SchemaGraph, owner: PlainObject): Variant[] {
  const { discriminator } = set.keywordsOf(owner);
  const property = textIn(discriminator) ?? textIn(getField(discriminator, 'propertyName'));
  if (property === undefined) return [];
  const mapping = objectIn(getField(discriminator, 'mapping'));
  const mapped = Object.keys(mapping).map((tag) => ({
    tag,
    node: set.resolve(set.source.mappedBy(mapping, tag)),
  }));
  const listed = [...branchesOf(set, owner, 'oneOf'), ...branchesOf(set, owner, 'anyOf')];
  const heirs = [...mapped.map(({ node }) => node), ...set.heirsOf(owner)];
  const nodes = listed.length > 0 ? listed : heirs.length > 0 ? [...new Set([...heirs, owner])] : [];

  const variants = nodes.map((node) => {
    const explicit = mapped.filter((entry) => entry.node === node).map(({ tag }) => tag);
    const name = textIn(node['x-discriminator-value']) ?? set.source.names.get(node);
    const allowed = set.of([node]).property(property).values;
    const named = explicit.length > 0 ? explicit : name === undefined ? [] : [name];
    const tags = allowed?.filter((value) => named.includes(String(value))) ?? named;
    return { node, property, tags: tags.length > 0 || node === owner ? tags : (allowed ?? []) };
  });
  const usable = variants.filter(({ node, tags }) => node !== owner || tags.length > 0);
  const tags = usable.flatMap((variant) => variant.tags);
  const tellsApart = usable.every((variant) => variant.tags.length > 0) && new Set(tags).size === tags.length;
  return tellsApart ? usable : [];
}

function tagNode(set: SchemaGraph, owner: PlainObject, { property, tags }: Variant): PlainObject {
  return set.derived(owner, JSON.stringify(tags), () => ({
    required: [property],
    properties: { [property]: { enum: tags } },
  }));
}

function discriminated(schema: Schema, owner: PlainObject, variants: Variant[]): Choice | undefined {
  const { set, nodes } = schema;
  const isChosen = (variant: Variant): boolean =>
    nodes.includes(variant.node === owner ? tagNode(set, owner, variant) : variant.node);
  if (variants[0] === undefined || variants.some(isChosen)) return undefined;
  const options = variants.map((variant) => schema.and(variant.node, tagNode(set, owner, variant)));
  const byTag = options.flatMap(
    (option, index) => variants[index]?.tags.map((tag) => [tag, option] as const) ?? [],
  );
  return {
    options,
    isExclusive: false,
    discriminator: { property: variants[0].property, options: new Map(byTag) },
  };
}

/** A choice is made once one of its branches is among the schema's nodes, which is also what ends cycles. */
export function choiceOf(schema: Schema): Choice | undefined {
  const { set, nodes } = schema;
  for (const node of nodes) {
    const byProperty = discriminated(schema, node, variantsOf(set, node));
    if (byProperty) return byProperty;
    for (const keyword of ['oneOf', 'anyOf']) {
      const branches = branchesOf(set, node, keyword);
      if (branches.length === 0 || branches.some((branch) => nodes.includes(branch))) continue;
      return { options: branches.map((branch) => schema.and(branch)), isExclusive: keyword === 'oneOf' };
    }
  }
  return undefined;
}

/** The values by which inherited discriminators name this schema, for the property `name`. */
export function tagsOf({ set, nodes }: Schema, name: string): unknown[] {
  return (
    nodes
      .flatMap((owner) => variantsOf(set, owner).filter(({ node }) => node !== owner && nodes.includes(node)))
      .sort((left, right) => nodes.indexOf(left.node) - nodes.indexOf(right.node))
      .find(({ property }) => property === name)
      ?.tags.slice(0, 1) ?? []
  );
}
