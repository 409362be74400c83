import type { ArrayShape, Field, Group, Shape } from '@rehearsal/shapes';
import { lazy } from '@rehearsal/support';
import type { ContentModel, Term } from '../content/content-model';
import { layoutOf, TEXT_KEY, TYPE_KEY, type Layout } from '../content/layout';
import { memoize } from '../memoize';
import { STRING } from '../schema/built-in-types';
import type { ArrayType, ComplexType, ElementDeclaration, Type, ValueConstraint } from '../schema/components';
import { isAbstract } from '../schema/hierarchy';
import { isEncodingNamespace } from '../schema/namespaces';
import type { SchemaModel } from '../schema/schema-model';
import { attributeShape, simpleShape, textShape } from './simple-shape';
import { wildcardStandIn } from './wildcard-stand-in';

const ANY: Shape = { kind: 'any' };
const NULL: Shape = { kind: 'null' };

/** Blank text between elements is indentation, and no part of the value. */
const MIXED_TEXT: Shape = {
  ...simpleShape(STRING),
  accepts: (value) => simpleShape(STRING).accepts?.(value) === true && /[^ \t\n\r]/.test(value as string),
};

function single(name: string, shape: Shape, isRequired: boolean, defaulted?: boolean): Field {
  return {
    kind: 'field',
    name,
    shape,
    repeated: false,
    minOccurs: isRequired ? 1 : 0,
    maxOccurs: 1,
    defaulted,
  };
}

/** Lowers elements and types to the shapes of their plain values. */
export class ShapeBuilder {
  readonly #declaredShape = memoize((type: ComplexType) => this.#complexShape(layoutOf(type), undefined));
  readonly #derivedShape = memoize((type: ComplexType) =>
    this.#complexShape(layoutOf(type), this.model.hierarchy.labelOf(type)),
  );
  readonly #arrayShape = memoize((type: ArrayType) => this.#encodedArrayShape(type));

  constructor(readonly model: SchemaModel) {}

  readonly elementShape = memoize((element: ElementDeclaration): Shape => {
    const declared = element.type();
    const alternatives = this.model.hierarchy.alternatives(element);
    const concrete = isAbstract(declared) ? alternatives : [declared, ...alternatives];
    const options = concrete.map((type) => this.#typeShape(type, type !== declared, element.constraint));
    // null cannot carry the attributes that even a nil element must have.
    const [nilType] = concrete;
    const needsAttributes = nilType?.kind === 'complex' && nilType.attributes.some((use) => use.required);
    if (element.nillable && nilType && !needsAttributes && !element.constraint?.fixed) options.push(NULL);
    return options.length === 1 && options[0] ? options[0] : { kind: 'union', options };
  });

  #typeShape(type: Type, isDerived: boolean, constraint: ValueConstraint | undefined): Shape {
    if (type.kind === 'any') return ANY;
    if (type.kind === 'simple') return textShape(type, constraint);
    if (type.kind === 'array') return this.#arrayShape(type);
    if (constraint === undefined || type.text === undefined)
      return isDerived ? this.#derivedShape(type) : this.#declaredShape(type);
    return this.#complexShape(
      layoutOf(type),
      isDerived ? this.model.hierarchy.labelOf(type) : undefined,
      constraint,
    );
  }

  #encodedArrayShape(type: ArrayType): Shape {
    const cell = (): Shape => this.elementShape(type.item);
    const level = (axis: number): ArrayShape => {
      const items = lazy(() => (axis + 1 === type.dimensions ? cell() : level(axis + 1)));
      return {
        kind: 'array',
        name: axis > 0 || isEncodingNamespace(type.name?.namespace ?? '') ? undefined : type.name?.name,
        // Rows must be equally long, and a shape can say so only by fixing their length.
        ...(axis > 0 && { minLength: 2, maxLength: 2 }),
        get items() {
          return items();
        },
      };
    };
    return level(0);
  }

  #complexShape(layout: Layout, label: string | undefined, constraint?: ValueConstraint): Shape {
    const { type } = layout;
    const text = type.text && textShape(type.text, constraint);
    if (text && layout.isBareText && label === undefined) return text;
    const content = lazy((): Group => {
      const children = this.#termShape(layout.content.root, layout.content);
      const isFlat = children.kind === 'sequence' && children.minOccurs === 1 && children.maxOccurs === 1;
      const members = [
        ...(label === undefined ? [] : [single(TYPE_KEY, { kind: 'string', values: [label] }, true)]),
        ...layout.attributes.map((use) => ({
          ...single(use.key, attributeShape(use.type, use.constraint), use.required, use.constraint && true),
          namespace: use.namespace,
        })),
        ...(text ? [single(TEXT_KEY, text, true)] : type.mixed ? [single(TEXT_KEY, MIXED_TEXT, false)] : []),
        ...(isFlat ? children.members : [children]),
      ];
      return { kind: 'sequence', minOccurs: 1, maxOccurs: 1, members };
    });
    return {
      kind: 'object',
      name: type.name?.name,
      description: type.description,
      additional: layout.content.wildcards.length > 0 || type.anyAttribute ? ANY : undefined,
      admits: ({ name, namespace = '' }) =>
        name.startsWith('@')
          ? type.anyAttribute?.admits(namespace) === true
          : layout.content.wildcardFor(namespace) !== undefined,
      get content() {
        return content();
      },
    };
  }

  #termShape(term: Term, content: ContentModel): Field | Group {
    const occurs = { minOccurs: term.min, maxOccurs: term.max };
    const { kind, slot, wildcard } = term;
    if (slot === undefined) {
      return {
        kind: kind as Group['kind'],
        ...occurs,
        members: term.members.map((member) => this.#termShape(member, content)),
      };
    }
    const standIn = wildcard && wildcardStandIn(wildcard, content, this.model);
    const element = slot.element ?? standIn?.element;
    const shape = lazy(() => (element ? this.elementShape(element) : ANY));
    return {
      kind: 'field',
      name: standIn?.key ?? slot.key,
      namespace: slot.element?.namespace,
      ...occurs,
      repeated: slot.most > 1,
      synthetic: wildcard && true,
      get shape() {
        return shape();
      },
    };
  }
}
