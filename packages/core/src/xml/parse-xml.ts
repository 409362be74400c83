import { SaxesParser, type SaxesTagPlain } from 'saxes';
import { LimitError, RehearsalError } from '../errors/errors';
import { resolvePrefix, type NamespaceScope, type XmlAttribute, type XmlElement } from './xml-element';

export const DEFAULT_MAX_DEPTH = 256;

/** Text that is not well-formed XML. Callers add which file or message it was. */
export class XmlSyntaxError extends RehearsalError {
  override name = 'XmlSyntaxError';

  constructor(
    readonly problem: string,
    readonly line: number,
  ) {
    super(`line ${line}: ${problem}`);
  }
}

interface OpenElement extends XmlElement {
  readonly children: (XmlElement | string)[];
}

const NO_ATTRIBUTES: readonly XmlAttribute[] = [];

/** Resolves namespaces itself: saxes's own handling costs more and does not keep the scopes. */
class TreeBuilder {
  readonly #parser = new SaxesParser();
  readonly #open: OpenElement[] = [];
  #root: XmlElement | undefined;
  #maxDepth = DEFAULT_MAX_DEPTH;
  #linesSkipped = 0;

  constructor() {
    this.#parser.on('opentag', (tag) => this.#openElement(tag));
    this.#parser.on('closetag', () => void this.#open.pop());
    this.#parser.on('text', (text) => this.#addText(text));
    this.#parser.on('cdata', (text) => this.#addText(text));
    this.#parser.on('doctype', () => this.#fail('a document type declaration (DOCTYPE) is not allowed.'));
    this.#parser.on('error', (error) => this.#fail(error.message.replace(/^\d+:\d+: /, '')));
  }

  build(text: string, maxDepth: number): XmlElement {
    // Templates and PHP scripts often leave blank lines before the XML declaration.
    const body = text.trimStart();
    this.#linesSkipped = body === text ? 0 : text.slice(0, text.length - body.length).split('\n').length - 1;
    this.#maxDepth = maxDepth;
    if (body !== '' && !body.startsWith('<'))
      this.#fail('expected XML, but the text does not start with "<".');
    this.#parser.write(body).close();
    const root = this.#root ?? this.#fail('there is no root element.');
    this.#root = undefined;
    return root;
  }

  #fail(problem: string): never {
    throw new XmlSyntaxError(problem, this.#parser.line + this.#linesSkipped);
  }

  #namespaceOf(scope: NamespaceScope | undefined, prefix: string): string {
    return resolvePrefix(scope, prefix) ?? this.#fail(`the namespace prefix "${prefix}" is not declared.`);
  }

  #openElement(tag: SaxesTagPlain): void {
    if (this.#open.length >= this.#maxDepth) {
      throw new LimitError(`Elements are nested more than ${this.#maxDepth} deep. Raise limits.maxDepth.`);
    }
    const parent = this.#open[this.#open.length - 1];
    let scope = parent?.scope;
    let hasAttributes = false;
    for (const name in tag.attributes) {
      if (!isDeclaration(name)) hasAttributes = true;
      else scope = { prefix: name.slice(6), namespace: tag.attributes[name] ?? '', outer: scope };
    }
    const colon = tag.name.indexOf(':');
    const prefix = colon < 0 ? '' : tag.name.slice(0, colon);
    const element: OpenElement = {
      namespace: this.#namespaceOf(scope, prefix),
      name: colon < 0 ? tag.name : tag.name.slice(colon + 1),
      prefix,
      attributes: hasAttributes ? this.#readAttributes(tag, scope) : NO_ATTRIBUTES,
      children: [],
      scope,
      line: this.#parser.line + this.#linesSkipped,
    };
    if (parent === undefined) this.#root = element;
    else parent.children.push(element);
    this.#open.push(element);
  }

  #readAttributes(tag: SaxesTagPlain, scope: NamespaceScope | undefined): XmlAttribute[] {
    const attributes: XmlAttribute[] = [];
    for (const written in tag.attributes) {
      if (isDeclaration(written)) continue;
      const colon = written.indexOf(':');
      const prefix = colon < 0 ? '' : written.slice(0, colon);
      const namespace = colon < 0 ? '' : this.#namespaceOf(scope, prefix);
      attributes.push({
        namespace,
        name: written.slice(colon + 1),
        prefix,
        value: tag.attributes[written] ?? '',
      });
    }
    return attributes;
  }

  #addText(text: string): void {
    const children = this.#open[this.#open.length - 1]?.children;
    if (children === undefined) return;
    const last = children.length === 0 ? undefined : children[children.length - 1];
    if (typeof last === 'string') children[children.length - 1] = last + text;
    else children.push(text);
  }
}

function isDeclaration(name: string): boolean {
  return name.startsWith('xmlns') && (name.length === 5 || name[5] === ':');
}

// Making a parser costs as much as reading a small message, so one that ended cleanly is used again.
let idleBuilder: TreeBuilder | undefined;

/** Reads a whole document. Throws `XmlSyntaxError` or `LimitError`. */
export function parseXml(text: string, maxDepth = DEFAULT_MAX_DEPTH): XmlElement {
  const builder = idleBuilder ?? new TreeBuilder();
  idleBuilder = undefined;
  const root = builder.build(text, maxDepth);
  idleBuilder = builder;
  return root;
}
