import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Element } from '@xmldom/xmldom';
import { attribute, children, parse, parseFile, present, resolve, standalone } from './dom';
import type { BoundMessage, Outline } from './outline';

const XSD = 'http://www.w3.org/2001/XMLSchema';
const INVALID = 3;
const UNCOMPILABLE = 5;

function schemaText(namespace: string, content: readonly string[]): string {
  const target = namespace && ` targetNamespace="${namespace}"`;
  return `<xs:schema xmlns:xs="${XSD}"${target}>${content.join('\n')}</xs:schema>`;
}

function namespaceOf(schema: Element): string {
  return attribute(schema, 'targetNamespace') ?? '';
}

/** What an rpc wrapper must look like, which no schema in the contract says. */
function wrapperSchema({ parts, rpcWrapper }: BoundMessage): string {
  const accessors = parts.map((part) => {
    const isElement = part.hasAttribute('element');
    const { namespace, name } = resolve(part, isElement ? 'element' : 'type');
    const declaration = isElement ? 'ref' : `name="${attribute(part, 'name')}" type`;
    return `<xs:element xmlns:p="${namespace}" ${declaration}="p:${name}"/>`;
  });
  const content = `<xs:complexType><xs:sequence>${accessors.join('')}</xs:sequence></xs:complexType>`;
  return schemaText(present(rpcWrapper).namespace, [
    `<xs:element name="${present(rpcWrapper).name}">${content}</xs:element>`,
  ]);
}

/**
 * Validates bodies against a contract's own schemas. xmllint reads one file for each namespace, so each
 * namespace gets a file that includes its schemas, and every schema imports those files. Nothing else is changed.
 */
export class Xmllint {
  readonly #folder = mkdtempSync(path.join(tmpdir(), 'xmllint-'));
  readonly #schemas: Element[] = [];
  readonly #byFile = new Map<string, Element>();
  readonly #roots = new Set<Element>();
  readonly #namespaces: string[];

  constructor({ documents, operations }: Outline) {
    for (const [file, root] of documents) {
      if (root.localName === 'schema') this.#roots.add(this.#open(file));
      for (const schema of children(children(root, 'types')[0], 'schema'))
        this.#roots.add(this.#add(schema, file));
    }
    const messages = operations.flatMap(({ request, response }) =>
      response ? [request, response] : [request],
    );
    const wrapped = messages.filter(({ rpcWrapper, isLiteral }) => rpcWrapper && isLiteral);
    for (const text of new Set(wrapped.map(wrapperSchema))) this.#roots.add(this.#add(parse(text), ''));
    this.#namespaces = [...new Set([...this.#roots].map(namespaceOf))];
    this.#write();
  }

  /** Why xmllint cannot compile the schemas, or else what it has against the documents. */
  check(documents: readonly string[]): { uncompilable?: string; complaints: string[] } {
    const files = documents.map((xml, index) => this.#save(`body-${index}.xml`, xml));
    const { status, stderr, error } = spawnSync(
      'xmllint',
      ['--nonet', '--noout', '--schema', 'all.xsd', ...files],
      {
        cwd: this.#folder,
        encoding: 'utf8',
      },
    );
    if (error) throw error;
    const lines = stderr.split('\n').filter((line) => line && !line.endsWith(' validates'));
    if (status === UNCOMPILABLE) return { uncompilable: lines.join('\n'), complaints: [] };
    if (status === 0) return { complaints: [] };
    return { complaints: status === INVALID ? lines : [`exit ${status}`, ...lines] };
  }

  [Symbol.dispose](): void {
    rmSync(this.#folder, { recursive: true });
  }

  #open(file: string): Element {
    const known = this.#byFile.get(file);
    if (known) return known;
    const schema = parseFile(file);
    this.#byFile.set(file, schema);
    return this.#add(schema, file);
  }

  #add(schema: Element, file: string): Element {
    this.#schemas.push(schema);
    for (const reference of [...children(schema, 'import'), ...children(schema, 'include')]) {
      const location = attribute(reference, 'schemaLocation');
      const isLocal = location && !/^https?:/.test(location);
      const target = isLocal ? this.#open(path.resolve(path.dirname(file), location)) : undefined;
      if (reference.localName === 'include') {
        reference.setAttribute('schemaLocation', this.#fileOf(present(target)));
      } else {
        if (target) this.#roots.add(target);
        schema.removeChild(reference);
      }
    }
    return schema;
  }

  #fileOf(schema: Element): string {
    return `schema-${this.#schemas.indexOf(schema)}.xsd`;
  }

  #imports(own: string): string[] {
    return this.#namespaces.flatMap((namespace, index) => {
      const name = namespace && `namespace="${namespace}"`;
      return namespace === own
        ? []
        : [`<xs:import xmlns:xs="${XSD}" ${name} schemaLocation="namespace-${index}.xsd"/>`];
    });
  }

  #write(): void {
    for (const schema of this.#schemas) {
      const isChameleon = !this.#roots.has(schema) && namespaceOf(schema) === '';
      const imports = isChameleon ? [] : this.#imports(namespaceOf(schema));
      for (const text of imports)
        schema.insertBefore(present(schema.ownerDocument).importNode(parse(text), true), schema.firstChild);
      this.#save(this.#fileOf(schema), standalone(schema));
    }
    for (const [index, namespace] of this.#namespaces.entries()) {
      const members = [...this.#roots].filter((schema) => namespaceOf(schema) === namespace);
      const includes = members.map((schema) => `<xs:include schemaLocation="${this.#fileOf(schema)}"/>`);
      this.#save(`namespace-${index}.xsd`, schemaText(namespace, includes));
    }
    this.#save('all.xsd', schemaText('urn:all', this.#imports('urn:all')));
  }

  #save(name: string, text: string): string {
    writeFileSync(path.join(this.#folder, name), text);
    return name;
  }
}
