import { fits } from '../checking/fits';
import { fieldsByName, fieldsIn } from '../content-model';
import { describeKind, enumerationOf, listValues } from '../describe-shape';
import type { Field, ObjectShape, Shape } from '../shape';

/** The required fields with one possible value, such as a discriminator or `@xsi:type`. */
function tagsOf(shape: Shape): Field[] {
  if (shape.kind !== 'object') return [];
  return fieldsIn(shape.content).filter(
    (field) => field.minOccurs > 0 && enumerationOf(field.shape)?.length === 1,
  );
}

/** Whether `wide` could be the same variant of a union as `narrow`, going by its kind and its tags. */
export function mayBeSameVariant(narrow: Shape, wide: Shape): boolean {
  if (narrow.kind !== wide.kind) return false;
  if (wide.kind !== 'object') return true;
  const declared = fieldsByName(wide);
  return tagsOf(narrow).every(({ name, shape }) => {
    const [counterpart] = declared.get(name) ?? [];
    return counterpart ? fits(counterpart.shape, enumerationOf(shape)?.[0]) : name !== '@xsi:type';
  });
}

export function describeVariant(shape: Shape): string {
  const [tag] = tagsOf(shape);
  if (tag) return `an object whose ${tag.name} is ${listValues(enumerationOf(tag.shape) ?? [])}`;
  return describeKind(shape);
}

export function hasText(shape: Shape): boolean {
  return shape.kind === 'object' && fieldsIn(shape.content).some(({ name }) => name === '#text');
}

/** A simple XML element, seen as one that could have had attributes. */
export function asElementWithText(shape: Shape): ObjectShape {
  const text: Field = { kind: 'field', name: '#text', shape, repeated: false, minOccurs: 1, maxOccurs: 1 };
  return { kind: 'object', content: { kind: 'sequence', members: [text], minOccurs: 1, maxOccurs: 1 } };
}
