import { ContractError, type Place } from '@rehearsal/support';
import { attributeOf, resolveName, textOf, type QualifiedName, type XmlElement } from '@rehearsal/xml';
import type { Literal, ValueConstraint } from './components';
import { isSchemaNamespace } from './namespaces';

/** A schema document, with the namespace that it defines: its own, or that of the schema that includes it. */
export interface SchemaSource {
  readonly root: XmlElement;
  readonly location: string;
  readonly namespace: string;
}

/** A name that something refers to, and where. */
export interface Reference extends QualifiedName {
  readonly place: Place;
  /** Where else to look, for a name whose prefix the author may have forgotten. */
  readonly otherwise?: readonly string[];
  /** The redefinition that it stands in, whose own name means the original. */
  readonly within?: SchemaNode | undefined;
}

/** One element of a schema document. */
export class SchemaNode {
  /** For a top-level redefinition, the definition that it replaces. */
  original: SchemaNode | undefined;

  constructor(
    readonly element: XmlElement,
    readonly source: SchemaSource,
    readonly definition?: SchemaNode,
  ) {}

  get tag(): string {
    return this.element.name;
  }

  get place(): Place {
    return { file: this.source.location, line: this.element.line };
  }

  get isTopLevel(): boolean {
    return this.definition === undefined;
  }

  /** The name that a top-level definition has in its namespace. */
  get globalName(): QualifiedName {
    return { namespace: this.source.namespace, name: this.required('name') };
  }

  /** The name of an element or attribute, which `form` may leave out of the namespace. */
  get declaredName(): QualifiedName {
    const form = this.attribute('form') ?? attributeOf(this.source.root, `${this.tag}FormDefault`)?.trim();
    return this.isTopLevel || form === 'qualified'
      ? this.globalName
      : { namespace: '', name: this.required('name') };
  }

  get blocked(): string[] {
    const block = this.attribute('block') ?? attributeOf(this.source.root, 'blockDefault');
    if (block === undefined) return [];
    return block.includes('#all') ? ['extension', 'restriction', 'substitution'] : block.split(/\s+/);
  }

  get constraint(): ValueConstraint | undefined {
    const fixed = this.literal('fixed');
    const literal = fixed ?? this.literal('default');
    return literal && { ...literal, fixed: fixed !== undefined };
  }

  get description(): string | undefined {
    const documentation = this.child('annotation')?.child('documentation');
    return (documentation && textOf(documentation.element).trim().replace(/\s+/g, ' ')) || undefined;
  }

  attribute(name: string): string | undefined {
    return attributeOf(this.element, name)?.trim();
  }

  required(name: string): string {
    return this.attribute(name) ?? this.fail(`<${this.tag}> needs the attribute "${name}".`);
  }

  flag(name: string): boolean {
    const value = this.attribute(name);
    return value === 'true' || value === '1';
  }

  count(name: string): number | undefined {
    const value = this.attribute(name);
    if (value === undefined) return undefined;
    if (name === 'maxOccurs' && (value === 'unbounded' || value === '*')) return Infinity;
    return /^\+?\d+$/.test(value)
      ? Number(value)
      : this.fail(`${name}="${value}" on <${this.tag}> must be a whole number.`);
  }

  literal(name: string): Literal | undefined {
    const text = attributeOf(this.element, name);
    return text === undefined ? undefined : { text, scope: this.element.scope };
  }

  /** What the attribute `name` refers to, if it is there. */
  reference(name: string): Reference | undefined {
    const written = this.attribute(name);
    return written ? this.resolve(written) : undefined;
  }

  resolve(written: string): Reference {
    const name =
      resolveName(this.element, written) ?? this.fail(`the prefix of "${written}" is not declared.`);
    const isChameleon = name.namespace === '' && !attributeOf(this.source.root, 'targetNamespace');
    return {
      namespace: isChameleon ? this.source.namespace : name.namespace,
      name: name.name,
      place: this.place,
      otherwise: written.includes(':') ? [] : [this.source.namespace, '', this.element.namespace],
      within: this.definition,
    };
  }

  children(...tags: string[]): SchemaNode[] {
    const children: SchemaNode[] = [];
    const holdsDefinitions = this.tag === 'schema' || this.tag === 'redefine';
    for (const child of this.element.children) {
      if (typeof child === 'string' || !tags.includes(child.name) || !isSchemaNamespace(child.namespace))
        continue;
      children.push(
        new SchemaNode(child, this.source, holdsDefinitions ? undefined : (this.definition ?? this)),
      );
    }
    return children;
  }

  child(...tags: string[]): SchemaNode | undefined {
    return this.children(...tags)[0];
  }

  fail(problem: string): never {
    throw new ContractError(problem, this.place);
  }
}
