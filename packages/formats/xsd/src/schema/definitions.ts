import { ContractError, nearName, suggest } from '@rehearsal/support';
import { attributeOf, expandedName, type QualifiedName, type XmlElement } from '@rehearsal/xml';
import { builtInTypeNames } from './built-in-types';
import { isSchemaNamespace, XSD } from './namespaces';
import { SchemaNode, type Reference, type SchemaSource } from './schema-node';
import { hasStandardSchema, standardSchema } from './standard-schemas';

export type DefinitionKind = 'element' | 'type' | 'attribute' | 'group' | 'attributeGroup';

type Tables = Record<DefinitionKind, Map<string, SchemaNode>>;

const TAGS = ['element', 'complexType', 'simpleType', 'attribute', 'group', 'attributeGroup'];

export const IDENTITY_TAGS = ['unique', 'key', 'keyref'];
const NAMES_ID_TYPE = /(?:^|[\s:])ID(?:REFS?)?(?:\s|$)|^xml:id$/;

function emptyTables(): Tables {
  return {
    element: new Map(),
    type: new Map(),
    attribute: new Map(),
    group: new Map(),
    attributeGroup: new Map(),
  };
}

function fill(tables: Tables, container: SchemaNode): Tables {
  for (const node of container.children(...TAGS)) {
    const table = tables[node.tag.endsWith('Type') ? 'type' : (node.tag as DefinitionKind)];
    const name = node.attribute('name');
    if (name === undefined) continue;
    if (container.tag === 'redefine') node.original = table.get(name);
    // Generators repeat definitions, in one schema or across several. The first stands.
    if (container.tag === 'redefine' || !table.has(name)) table.set(name, node);
  }
  return tables;
}

/** The top-level definitions of a contract's schemas by name, still as XML. */
export class Definitions {
  /** Each `unique`, `key` and `keyref`, by its expanded name. */
  readonly identities = new Map<string, SchemaNode>();
  /** Whether there is one of those, an `ID` or an `IDREF`. Without any, messages are spared the search. */
  hasIdentities = false;
  readonly #own = new Map<string, Tables>();
  readonly #standard = new Map<string, Tables>();
  readonly #imported = new Set<string>();

  /** The namespaces that the contract's own schemas define, in the order of loading. */
  get namespaces(): string[] {
    return [...this.#own.keys()];
  }

  /** Takes the definitions in a `schema` or a `redefine`. */
  add(container: SchemaNode): void {
    const { namespace } = container.source;
    this.#own.set(namespace, fill(this.#own.get(namespace) ?? emptyTables(), container));
    this.#noteIdentities(container.element, container.source);
  }

  noteImport(namespace: string): void {
    this.#imported.add(namespace);
  }

  defines(namespace: string): boolean {
    return this.#own.has(namespace);
  }

  /** Whether a namespace is imported with no location, and no schema supplies it. */
  isUnsupplied(namespace: string): boolean {
    return this.#imported.has(namespace) && !this.#own.has(namespace) && !hasStandardSchema(namespace);
  }

  all(kind: DefinitionKind): SchemaNode[] {
    return [...this.#own.values()].flatMap((tables) => [...tables[kind].values()]);
  }

  /** A definition in the contract's own schemas. */
  own(kind: DefinitionKind, { namespace, name }: QualifiedName): SchemaNode | undefined {
    return this.#own.get(namespace)?.[kind].get(name);
  }

  find(kind: DefinitionKind, name: QualifiedName): SchemaNode | undefined {
    return this.own(kind, name) ?? this.#standardTables(name.namespace)?.[kind].get(name.name);
  }

  follow(kind: DefinitionKind, reference: Reference): SchemaNode | undefined {
    let node = this.find(kind, reference);
    for (const namespace of reference.otherwise ?? [])
      node ??= this.find(kind, { namespace, name: reference.name });
    return node;
  }

  /** Like `follow`, for a base type or a group: there a redefinition's own name means the original. */
  followToOriginal(kind: DefinitionKind, reference: Reference): SchemaNode | undefined {
    const node = this.follow(kind, reference);
    const { within } = reference;
    for (let version = node; version !== undefined; version = version.original) {
      if (version === within && version.original) return version.original;
    }
    return node;
  }

  /** Whether an undefined type was left out of the contract, as opposed to being misspelt or given the wrong prefix. */
  isLeftOut({ namespace, name }: Reference): boolean {
    if (isSchemaNamespace(namespace) || hasStandardSchema(namespace)) return false;
    if (this.namespaces.some((other) => this.own('type', { namespace: other, name }))) return false;
    const names = [...(this.#own.get(namespace)?.type.keys() ?? [])];
    return !nearName(
      name,
      names.filter(({ length }) => Math.abs(length - name.length) < 2),
    );
  }

  missing(kind: DefinitionKind, { namespace, name, place }: Reference): never {
    const where = (other: string): string => (other === '' ? 'no namespace' : `the namespace "${other}"`);
    const elsewhere = this.namespaces.find((other) => this.own(kind, { namespace: other, name }));
    const known =
      kind === 'type' && isSchemaNamespace(namespace)
        ? builtInTypeNames()
        : (this.#own.get(namespace) ?? this.#standardTables(namespace))?.[kind].keys();
    let remedy = known
      ? suggest(name, known)
      : 'No schema defines that namespace; import one with a schemaLocation.';
    if (elsewhere !== undefined) remedy = `There is one in ${where(elsewhere)}; check the prefix.`;
    throw new ContractError(`there is no ${kind} "${name}" in ${where(namespace)}. ${remedy}`, place);
  }

  #noteIdentities(element: XmlElement, source: SchemaSource): void {
    if (element.name === 'annotation') return;
    if (IDENTITY_TAGS.includes(element.name)) {
      this.hasIdentities = true;
      const name = attributeOf(element, 'name')?.trim();
      if (name)
        this.identities.set(
          expandedName({ namespace: source.namespace, name }),
          new SchemaNode(element, source),
        );
    }
    this.hasIdentities ||= element.attributes.some(
      ({ name, value }) => name !== 'name' && name !== 'value' && NAMES_ID_TYPE.test(value),
    );
    for (const child of element.children) if (typeof child !== 'string') this.#noteIdentities(child, source);
  }

  #standardTables(written: string): Tables | undefined {
    const namespace = isSchemaNamespace(written) ? XSD : written;
    const document = this.#standard.has(namespace) ? undefined : standardSchema(namespace);
    if (document !== undefined) {
      this.#standard.set(
        namespace,
        fill(emptyTables(), new SchemaNode(document.root, { ...document, namespace })),
      );
    }
    return this.#standard.get(namespace);
  }
}
