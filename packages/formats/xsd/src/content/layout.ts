import { memoize } from '../memoize';
import type { AttributeUse, ComplexType } from '../schema/components';
import { State } from './automaton';
import { ContentModel, keyNamer, type Slot } from './content-model';

export const TEXT_KEY = '#text';
export const TYPE_KEY = '@xsi:type';
export const NIL_KEY = '@xsi:nil';

export interface AttributeField extends AttributeUse {
  readonly key: string;
}

/** How a complex type appears as a plain value. Decoding, encoding and shapes all go by it. */
export interface Layout {
  readonly type: ComplexType;
  readonly attributes: readonly AttributeField[];
  readonly attributesByKey: ReadonlyMap<string, AttributeField>;
  readonly content: ContentModel;
  readonly start: State;
  /** The elements that are always arrays. */
  readonly repeated: readonly Slot[];
  /** Text with no declared attribute is a bare value, not an object. */
  readonly isBareText: boolean;
}

export const layoutOf = memoize((type: ComplexType): Layout => {
  const keyOf = keyNamer(type.attributes);
  const attributes = type.attributes.map((use) => ({ ...use, key: `@${keyOf(use)}` }));
  const content = new ContentModel(type.particle);
  return {
    type,
    attributes,
    attributesByKey: new Map(attributes.map((field) => [field.key, field])),
    content,
    start: State.start(content),
    repeated: content.slots.filter((slot) => slot.element && slot.most > 1),
    isBareText: type.text !== undefined && attributes.length === 0,
  };
});
