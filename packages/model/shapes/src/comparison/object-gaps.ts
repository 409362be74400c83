import { nearName } from '@rehearsal/support';
import { fieldsByName, occurrencesOf } from '../content-model';
import type { Field, ObjectShape, Shape } from '../shape';
import { groupingGaps, orderGaps } from './content-gaps';
import { below, countGaps, gap, type Gap, type Notation } from './gap';

type Compare = (narrow: Shape, wide: Shape) => readonly Gap[];

/** An element and an attribute, each in no namespace and in one that no schema knows. */
const STRANGERS = ['any', '@any'].flatMap((name) =>
  ['', 'urn:example:unknown'].map((namespace) => ({ name, namespace })),
);

function isOpenTo({ admits }: ObjectShape, field: Pick<Field, 'name' | 'namespace'>): boolean {
  return admits?.(field) ?? true;
}

function shapeOf(fields: readonly [Field, ...Field[]]): Shape {
  return fields.length === 1 ? fields[0].shape : { kind: 'union', options: fields.map(({ shape }) => shape) };
}

function namedFields(shape: ObjectShape): Map<string, [Field, ...Field[]]> {
  return new Map([...fieldsByName(shape)].filter(([, [field]]) => !field.synthetic));
}

function occurrenceGaps(name: string, narrow: ObjectShape, wide: ObjectShape): Gap[] {
  const [[least, most], allowed] = [occurrencesOf(name, narrow.content), occurrencesOf(name, wide.content)];
  if (least > 0 || allowed[0] === 0) return countGaps([least, most], allowed, 'occurrences');
  const absent = gap(most === 0 ? 'no such field' : 'it to be absent', 'requires it');
  return [absent, ...countGaps([0, most], [0, allowed[1]], 'occurrences')];
}

function namespaceGaps({ namespace: given }: Field, { namespace: wanted }: Field): Gap[] {
  const describe = (namespace: string): string =>
    namespace === '' ? 'no namespace' : `the namespace ${namespace}`;
  if (given === undefined || wanted === undefined || given === wanted) return [];
  return [gap(`it in ${describe(given)}`, `requires ${describe(wanted)}`)];
}

/**
 * An object that is merely open is taken not to use the names that only the other declares; otherwise no optional
 * field could ever be added to a JSON object.
 */
export function objectGaps(
  narrow: ObjectShape,
  wide: ObjectShape,
  notation: Notation,
  compare: Compare,
): Gap[] {
  const [given, wanted] = [namedFields(narrow), namedFields(wide)];
  const added = [...wanted.keys()].filter((name) => !given.has(name));
  const ofPresence: Gap[] = [];
  const ofContent: Gap[] = [];

  for (const [name, fields] of given) {
    const counterparts = wanted.get(name);
    const step = fields[0].repeated ? `${name}[]` : name;
    if (counterparts) {
      ofPresence.push(...below(name, occurrenceGaps(name, narrow, wide)));
      ofContent.push(...below(name, namespaceGaps(fields[0], counterparts[0])));
      ofContent.push(...below(step, compare(shapeOf(fields), shapeOf(counterparts))));
    } else if (wide.additional && isOpenTo(wide, fields[0])) {
      ofContent.push(...below(step, compare(shapeOf(fields), wide.additional)));
    } else {
      const near = nearName(name, added);
      ofPresence.push(
        ...below(name, [
          gap('this field', `does not know it${near === undefined ? '' : ` (it has ${near})`}`),
        ]),
      );
    }
  }
  for (const name of added) {
    ofPresence.push(...below(name, occurrenceGaps(name, narrow, wide)));
    const isDictionary = narrow.additional !== undefined && narrow.additional.kind !== 'any';
    if (isDictionary)
      ofContent.push(...below(name, compare(narrow.additional, shapeOf(wanted.get(name) as [Field]))));
  }
  if (narrow.additional) {
    ofContent.push(
      ...(wide.additional && STRANGERS.every((field) => !isOpenTo(narrow, field) || isOpenTo(wide, field))
        ? below('*', compare(narrow.additional, wide.additional))
        : [gap('fields that it does not name')]),
    );
  }
  return [
    ...(ofPresence.length > 0 ? ofPresence : groupingGaps(narrow.content, wide.content)),
    ...(notation === 'xml' ? orderGaps(narrow.content, wide.content) : []),
    ...ofContent,
  ];
}
