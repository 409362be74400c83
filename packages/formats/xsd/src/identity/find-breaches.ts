import type { Violation } from '@rehearsal/core';
import { formatValue, joinPath, lazy } from '@rehearsal/support';
import { childElements, expandedName, type XmlElement } from '@rehearsal/xml';
import type { Identity } from '../schema/components';
import { atomsOf, mayIdentify, valueOf } from './atoms';
import { elementsFrom, select, stepsTo, type TypedNode } from './typed-tree';

/** A value that comes twice, a reference that leads nowhere, or a key that is not whole. */
export interface Breach {
  readonly node: TypedNode;
  readonly message: string;
  /** Those whose values are at fault. */
  readonly fields: readonly TypedNode[];
  /** For a reference: what its fields could be instead. */
  readonly targets?: () => (readonly unknown[])[];
}

interface Row {
  readonly node: TypedNode;
  readonly fields: readonly TypedNode[];
}

type Table = Map<string, Row>;

const pathOf = (node: TypedNode): string => stepsTo(node).reduce<string>(joinPath, '');

export function violationOf({ node, message }: Breach): Violation {
  return { path: pathOf(node), message };
}

/** Values are left to the path, since a redactor knows a secret by the name of its field. */
function breachOf({ node, fields }: Row, message: string, targets?: Breach['targets']): Breach {
  const [only, other] = fields;
  return { node: only && !other ? only : node, fields, message, targets };
}

function rowsOf(scope: TypedNode, identity: Identity, breaches: Breach[]): [string, Row][] {
  return select(scope, identity.selector).flatMap((node): [string, Row][] => {
    if (node.declaration === undefined) return [];
    const fields: TypedNode[] = [];
    for (const { written, paths } of identity.fields) {
      const [field, second] = select(node, paths);
      if (field?.text !== undefined && !second) fields.push(field);
      else if (second || identity.kind === 'key') {
        const message = `has ${second ? 'more than one' : 'no'} value at ${written}, but the ${identity.kind} "${identity.name}" needs one`;
        breaches.push({ node, fields: [], message });
      }
    }
    if (fields.length < identity.fields.length) return [];
    return [[JSON.stringify(fields.map((field) => atomsOf(field).map(({ key }) => key))), { node, fields }]];
  });
}

/** A `keyref` sees the keys of its own element, and those from below that are not ambiguous. */
function visibleRows(own: Table | undefined, inner: readonly Table[]): Table {
  const rows: Table = new Map();
  const ambiguous = new Set<string>();
  for (const [key, row] of inner.flatMap((table) => [...table])) {
    if ((rows.get(key) ?? row).node !== row.node) ambiguous.add(key);
    rows.set(key, row);
  }
  for (const key of ambiguous) rows.delete(key);
  return new Map([...rows, ...(own ?? [])]);
}

function checkKeys(scope: TypedNode, tables: { name: string; rows: Table }[], breaches: Breach[]): void {
  const since = tables.length;
  for (const child of scope.children) checkKeys(child, tables, breaches);
  const identities = scope.declaration?.identities?.() ?? [];
  if (identities.length === 0) return;
  const inner = tables.slice(since);
  const own = new Map<string, Table>();
  for (const identity of identities.filter(({ refers }) => !refers)) {
    const rows: Table = new Map();
    for (const [key, row] of rowsOf(scope, identity, breaches)) {
      const first = rows.get(key);
      if (first === undefined) rows.set(key, row);
      else {
        const names =
          row.fields.length === 1 ? 'value' : identity.fields.map(({ written }) => written).join(' and ');
        breaches.push(
          breachOf(
            row,
            `has the same ${names} as ${pathOf(first.node)}, which the ${identity.kind} "${identity.name}" forbids`,
          ),
        );
      }
    }
    own.set(expandedName(identity), rows);
    tables.push({ name: expandedName(identity), rows });
  }
  for (const identity of identities) {
    const { refers } = identity;
    if (refers === undefined) continue;
    const name = expandedName(refers);
    const keys = visibleRows(
      own.get(name),
      inner.flatMap((table) => (table.name === name ? [table.rows] : [])),
    );
    const targets = (): unknown[][] => [...keys.values()].map(({ fields }) => fields.map(valueOf));
    const message = `matches no single "${refers.name}" in the message, which the keyref "${identity.name}" demands`;
    for (const [key, row] of rowsOf(scope, identity, breaches))
      if (!keys.has(key)) breaches.push(breachOf(row, message, targets));
  }
}

/** Where no schema is at hand, whatever is called `id` may be one. */
const LOOKS_LIKE_ID = /id$/i;

function likelyIds(element: XmlElement): string[] {
  const named = element.attributes.filter(({ name }) => LOOKS_LIKE_ID.test(name)).map(({ value }) => value);
  const texts = LOOKS_LIKE_ID.test(element.name)
    ? element.children.filter((child) => typeof child === 'string')
    : [];
  return [...[...named, ...texts].map((text) => text.trim()), ...childElements(element).flatMap(likelyIds)];
}

function checkIds(root: TypedNode, elsewhere: () => readonly XmlElement[], breaches: Breach[]): void {
  const ids = new Map<unknown, TypedNode>();
  const references: [unknown, TypedNode][] = [];
  const untyped: unknown[] = [];
  for (const node of elementsFrom(root).flatMap((element) => [...element.attributes, element])) {
    if (node.type === undefined && LOOKS_LIKE_ID.test(node.name)) untyped.push(node.text?.trim());
    for (const { builtIn, value } of node.type && mayIdentify(node.type) ? atomsOf(node) : []) {
      if (builtIn === 'IDREF') references.push([value, node]);
      if (builtIn !== 'ID') continue;
      const first = ids.get(value);
      if (first)
        breaches.push({ node, fields: [node], message: `is an ID that ${pathOf(first)} has already` });
      else ids.set(value, node);
    }
  }
  const others = lazy(() => new Set([...untyped, ...elsewhere().flatMap(likelyIds)]));
  for (const [value, node] of references) {
    if (ids.has(value) || others().has(value)) continue;
    const targets = (): unknown[][] =>
      [...ids.keys()].map((id) => [node.type?.variety.kind === 'list' ? [id] : id]);
    breaches.push({
      node,
      fields: [node],
      targets,
      message: `refers to the ID ${formatValue(value)}, which the message lacks`,
    });
  }
}

/** @param elsewhere The other parts of the message, to which an `IDREF` may lead too. */
export function findBreaches(root: TypedNode, elsewhere: () => readonly XmlElement[] = () => []): Breach[] {
  const breaches: Breach[] = [];
  checkIds(root, elsewhere, breaches);
  checkKeys(root, [], breaches);
  return breaches;
}
