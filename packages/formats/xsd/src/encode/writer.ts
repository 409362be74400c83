import { escapeAttribute, XSI_NAMESPACE, type NamespaceScope, type QualifiedName } from '@rehearsal/xml';
import { Findings } from '../findings';
import type { SimpleType, Type, ValueConstraint } from '../schema/components';
import type { SchemaModel } from '../schema/schema-model';
import type { Prefixes } from '../simple/primitive';
import { Invalid, simpleCodec } from '../simple/simple-codec';
import { fixedValueProblem } from '../value-constraint';

export interface WriterSettings {
  readonly model: SchemaModel;
  readonly prefixes: ReadonlyMap<string, string>;
  /** The namespace of the SOAP encoding in use, if one is. */
  readonly encoding: string | undefined;
}

/** The state of one encoding. No default namespace is ever declared, so a bare name is in none. */
export class Writer extends Findings implements Prefixes {
  readonly model: SchemaModel;
  readonly encoded: boolean;
  /** The namespaces used so far, which the root element will declare. */
  scope: NamespaceScope | undefined;
  /** The objects being written, to notice one that contains itself. */
  readonly enclosing: unknown[] = [];
  /** How many elements are open, counting the one being written. */
  depth = 0;
  #strangers = 0;
  /** A long message repeats its tags, and costs by the number of pieces that it is joined from. */
  readonly #tags = new Map<QualifiedName, { start: string; end: string }>();

  constructor(
    readonly settings: WriterSettings,
    readonly attach?: (bytes: Buffer) => string,
  ) {
    super();
    this.model = settings.model;
    this.encoded = settings.encoding !== undefined;
  }

  qualify(namespace: string, name: string): string {
    if (namespace === '') return name;
    let binding = this.scope;
    while (binding !== undefined && binding.namespace !== namespace) binding = binding.outer;
    if (binding === undefined) {
      const prefix = this.settings.prefixes.get(namespace) ?? `x${++this.#strangers}`;
      binding = this.scope = { prefix, namespace, outer: this.scope };
    }
    return `${binding.prefix}:${name}`;
  }

  /** The name of a type, or of its nearest ancestor that has one. */
  typeName(type: Type): string {
    if (type.name) return this.qualify(type.name.namespace, type.name.name);
    return type.base ? this.typeName(type.base) : '';
  }

  typeAttribute(type: Type): string {
    return ` ${this.qualify(XSI_NAMESPACE, 'type')}="${this.typeName(type)}"`;
  }

  attribute({ namespace, name }: QualifiedName, text: string): string {
    return ` ${this.qualify(namespace, name)}="${escapeAttribute(text)}"`;
  }

  /** The text of a simple value, not yet escaped. */
  text(type: SimpleType, value: unknown, constraint?: ValueConstraint, path = ''): string {
    const codec = simpleCodec(type);
    const text = codec.write(value, this);
    if (text instanceof Invalid) {
      this.reportAll(text.problems, path);
      return text.attempt;
    }
    if (!constraint?.fixed) return text;
    const problem = fixedValueProblem(type, constraint, codec.read(text, this.scope));
    if (problem !== undefined) this.report(problem, path);
    // Some validators compare a fixed value as text. Only a prefix would mean something else here.
    return problem === undefined && !constraint.text.includes(':') ? constraint.text : text;
  }

  /** The declarations for a root element. The next root starts afresh. */
  #takeDeclarations(): string {
    let declarations = '';
    for (let binding = this.scope; binding !== undefined; binding = binding.outer) {
      if (binding.prefix !== 'xml')
        declarations = ` xmlns:${binding.prefix}="${escapeAttribute(binding.namespace)}"${declarations}`;
    }
    this.scope = undefined;
    this.#tags.clear();
    return declarations;
  }

  #makeTags(declared: QualifiedName): { start: string; end: string } {
    const tag = this.qualify(declared.namespace, declared.name);
    // Unlike a template, join gives one flat string.
    const tags = { start: ['<', tag, '>'].join(''), end: ['</', tag, '>'].join('') };
    this.#tags.set(declared, tags);
    return tags;
  }

  /** Writes an element. The root comes last, so by then it knows every prefix to declare. */
  element(declared: QualifiedName, attributes: string, content: string): string {
    if (this.depth > 1 && attributes === '' && content !== '') {
      const tags = this.#tags.get(declared) ?? this.#makeTags(declared);
      return tags.start + content + tags.end;
    }
    const tag = this.qualify(declared.namespace, declared.name);
    const start =
      this.depth === 1 ? `<${tag}${this.#takeDeclarations()}${attributes}` : `<${tag}${attributes}`;
    return content === '' ? `${start}/>` : `${start}>${content}</${tag}>`;
  }
}
