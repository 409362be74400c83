import { lazy } from '@rehearsal/support';
import type { QualifiedName } from '@rehearsal/xml';
import { ANY_TYPE, builtInType } from './built-in-types';
import type { ComponentSource } from './component-source';
import {
  plainElement,
  type ArrayType,
  type ElementDeclaration,
  type Particle,
  type Type,
} from './components';
import type { SchemaNode } from './schema-node';

const ITEM: QualifiedName = { namespace: '', name: 'item' };

function itemOf(type: () => Type, name = ITEM): ElementDeclaration {
  return { ...plainElement(name, type), nillable: true };
}

export function arrayOf(encoding: string, type: () => Type, dimensions = 1): ArrayType {
  const name = { namespace: encoding, name: 'Array' };
  return {
    kind: 'array',
    name,
    base: ANY_TYPE,
    derivation: 'restriction',
    encoding,
    item: itemOf(type),
    dimensions,
  };
}

/** `Array`, or the encoding's copy of a built-in type such as `soapenc:string`. */
export function encodingType(encoding: string, name: string): Type | undefined {
  return name === 'Array' ? arrayOf(encoding, () => ANY_TYPE) : builtInType(name);
}

/** `xsd:int[][2,3]` as its item's name, and what stands between each pair of brackets. */
export function splitArrayType(written: string): { itemName: string; brackets: string[] } {
  const [itemName = '', ...rest] = written.replace(/\s/g, '').split('[');
  return { itemName, brackets: rest.map((bracket) => bracket.replace(']', '')) };
}

/** The array that brackets make of an item type. The last pair is the outermost. */
export function nestArrays(encoding: string, item: () => Type, brackets: readonly string[]): ArrayType {
  const inner = brackets.slice(0, -1);
  const entry = inner.length === 0 ? item : lazy(() => nestArrays(encoding, item, inner));
  return arrayOf(encoding, entry, brackets.at(-1)?.split(',').length);
}

function firstElement(particle: Particle | undefined): ElementDeclaration | undefined {
  if (particle === undefined || particle.kind === 'wildcard') return undefined;
  return particle.kind === 'element' ? particle.element : firstElement(particle.members[0]);
}

/** The items of a type derived from `soapenc:Array`: by `wsdl:arrayType`, or else by the element it declares. */
export function readArrayItems(
  derivation: SchemaNode,
  base: ArrayType,
  particle: Particle | undefined,
  model: ComponentSource,
): Pick<ArrayType, 'item' | 'dimensions'> {
  const declared = firstElement(particle);
  for (const node of derivation.children('attribute')) {
    const hint = node.element.attributes.find(({ name }) => name === 'arrayType' || name === 'itemType');
    const { itemName, brackets } = splitArrayType(hint?.value ?? '');
    if (itemName === '') continue;
    const { item, dimensions } = nestArrays(
      base.encoding,
      lazy(() => model.type(node.resolve(itemName))),
      brackets,
    );
    return { item: itemOf(item.type, declared), dimensions };
  }
  return { item: declared ? itemOf(declared.type, declared) : base.item, dimensions: base.dimensions };
}
