import { expandedName } from '@rehearsal/xml';
import { ANY_SIMPLE_TYPE, ANY_TYPE } from './built-in-types';
import type { ArrayType, ComplexType, Derivation, Particle, SimpleType, Type } from './components';
import { readArrayItems } from './encoding-types';
import type { ParticleSource } from './hierarchy';
import { combineWildcards, readAttributes } from './read-attributes';
import { inSequence, readContent } from './read-particle';
import { restrict } from './read-simple-type';
import type { SchemaNode } from './schema-node';

/** An unnamed type with just this content. */
export function structureOf(particle: Particle | undefined): ComplexType {
  return {
    kind: 'complex',
    name: undefined,
    base: ANY_TYPE,
    derivation: 'restriction',
    abstract: false,
    blocked: [],
    mixed: false,
    attributes: [],
    anyAttribute: undefined,
    text: undefined,
    particle,
  };
}

function readText(body: SchemaNode, base: Type, model: ParticleSource): SimpleType {
  const inherited = base.kind === 'simple' ? base : base.kind === 'complex' ? base.text : undefined;
  if (body.tag !== 'restriction') return inherited ?? ANY_SIMPLE_TYPE;
  const inline = body.child('simpleType');
  return restrict(inline ? model.asSimple(model.typeOf(inline), body) : (inherited ?? ANY_SIMPLE_TYPE), body);
}

/** Generators extend an `all` with another, which XML Schema 1.0 forbids; they mean one `all`. */
function extend(inherited: Particle | undefined, own: Particle | undefined): Particle | undefined {
  if (inherited?.kind !== 'all' || own?.kind !== 'all') return inSequence([inherited, own]);
  return { ...inherited, members: [...inherited.members, ...own.members] };
}

export function readComplexType(node: SchemaNode, model: ParticleSource): ComplexType | ArrayType {
  const content = node.child('complexContent', 'simpleContent');
  const body = (content ?? node).child('extension', 'restriction') ?? content ?? node;
  const reference = body.reference('base');
  const base = reference ? model.baseType(reference) : ANY_TYPE;
  const derivation: Derivation = body.tag === 'extension' ? 'extension' : 'restriction';
  const common = {
    name: node.isTopLevel ? node.globalName : undefined,
    base,
    derivation,
    description: node.description,
  };
  const particle = readContent(body, model);
  if (base.kind === 'array') return { ...base, ...common, ...readArrayItems(body, base, particle, model) };

  const parent = base.kind === 'complex' ? base : undefined;
  const extended = derivation === 'extension' ? parent : undefined;
  const { uses, wildcard } = readAttributes(body, model);
  if (body !== node) readAttributes(node, model, { uses, wildcard });
  const inherited = (parent?.attributes ?? []).map((use) => [expandedName(use), use] as const);
  const hasText =
    particle === undefined && (content?.tag === 'simpleContent' || base.kind === 'simple' || extended?.text);
  return {
    kind: 'complex',
    ...common,
    abstract: node.flag('abstract'),
    blocked: node.blocked,
    mixed: node.flag('mixed') || content?.flag('mixed') === true || extended?.mixed === true,
    attributes: [...new Map([...inherited, ...uses]).values()].filter((use) => use !== undefined),
    anyAttribute: combineWildcards(wildcard, extended?.anyAttribute, 'some'),
    text: hasText ? readText(body, base, model) : undefined,
    particle: extend(extended?.particle, particle),
  };
}
