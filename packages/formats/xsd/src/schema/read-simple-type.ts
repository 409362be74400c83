import { messageOf } from '@rehearsal/support';
import { translatePattern } from '../simple/translate-pattern';
import { ANY_SIMPLE_TYPE, COLLAPSED } from './built-in-types';
import type { ComponentSource } from './component-source';
import type { Facets, Pattern, SimpleType } from './components';
import type { SchemaNode } from './schema-node';

type OpenFacets = { -readonly [Name in keyof Facets]: Facets[Name] };

/** The patterns of one restriction are alternatives; those of its ancestors must hold as well. */
function readPattern(restriction: SchemaNode): Pattern[] {
  const nodes = restriction.children('pattern');
  if (nodes[0] === undefined) return [];
  const written = nodes.map((node) => node.literal('value')?.text ?? '').join('|');
  try {
    return [{ written, expression: translatePattern(written) }];
  } catch (error) {
    const reason = messageOf(error).replace(/^.*: /s, '');
    return nodes[0].fail(`the pattern "${written}" is not a regular expression (${reason}).`);
  }
}

function readFacets(restriction: SchemaNode, inherited: Facets): Facets {
  const facets: OpenFacets = { ...inherited, patterns: [...inherited.patterns, ...readPattern(restriction)] };
  const enumeration = restriction.children('enumeration').flatMap((node) => node.literal('value') ?? []);
  if (enumeration.length > 0) facets.enumeration = enumeration;

  for (const node of restriction.children(
    'length',
    'minLength',
    'maxLength',
    'totalDigits',
    'fractionDigits',
  )) {
    if (node.tag === 'length') facets.minLength = facets.maxLength = node.count('value');
    else facets[node.tag as 'minLength'] = node.count('value');
  }
  for (const node of restriction.children('minInclusive', 'minExclusive', 'maxInclusive', 'maxExclusive')) {
    const bound = { text: node.required('value'), excluded: node.tag.endsWith('Exclusive') };
    facets[node.tag.startsWith('min') ? 'lower' : 'upper'] = bound;
  }
  const whiteSpace = restriction.child('whiteSpace')?.attribute('value');
  if (whiteSpace === 'replace' || whiteSpace === 'collapse') facets.whiteSpace = whiteSpace;
  return facets;
}

/** `base` narrowed by the facets in a `restriction`. */
export function restrict(base: SimpleType, restriction: SchemaNode): SimpleType {
  return { ...base, name: undefined, base, facets: readFacets(restriction, base.facets) };
}

function readDerivation(node: SchemaNode, model: ComponentSource): SimpleType {
  if (node.tag === 'list') {
    const item = model.simpleTypeIn(node, 'itemType');
    return { ...ANY_SIMPLE_TYPE, base: ANY_SIMPLE_TYPE, variety: { kind: 'list', item }, facets: COLLAPSED };
  }
  if (node.tag !== 'union') return restrict(model.simpleTypeIn(node, 'base'), node);
  const named = node.attribute('memberTypes')?.split(/\s+/).filter(Boolean) ?? [];
  const members = [
    ...named.map((written) => model.type(node.resolve(written))),
    ...node.children('simpleType').map(model.typeOf),
  ].map((member) => model.asSimple(member, node));
  return { ...ANY_SIMPLE_TYPE, base: ANY_SIMPLE_TYPE, variety: { kind: 'union', members } };
}

export function readSimpleType(node: SchemaNode, model: ComponentSource): SimpleType {
  const derivation = node.child('restriction', 'list', 'union', 'extension');
  return {
    ...(derivation ? readDerivation(derivation, model) : ANY_SIMPLE_TYPE),
    name: node.isTopLevel ? node.globalName : undefined,
    description: node.description,
  };
}
