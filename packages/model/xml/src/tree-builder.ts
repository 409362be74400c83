import { LimitError, RehearsalError } from '@rehearsal/support';
import { resolvePrefix, type NamespaceScope, type XmlAttribute, type XmlElement } from './xml-element';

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

/** By the names that they were written with, namespace declarations included. */
export type WrittenAttributes = readonly (readonly [name: string, value: string])[];

export interface TagName {
  readonly written: string;
  readonly prefix: string;
  readonly name: string;
}

interface OpenElement extends XmlElement {
  children: readonly (XmlElement | string)[];
}

const NONE: readonly never[] = [];

export function tagName(written: string): TagName {
  const colon = written.indexOf(':');
  return { written, prefix: colon < 0 ? '' : written.slice(0, colon), name: written.slice(colon + 1) };
}

function isDeclaration(name: string): boolean {
  return name.startsWith('xmlns') && (name.length === 5 || name[5] === ':');
}

/** Makes a tree of a tokenizer's tags. It resolves namespaces itself, since saxes does not keep the scopes. */
export class TreeBuilder {
  root: XmlElement | undefined;
  readonly #open: OpenElement[] = [];
  // The children so far of all open elements, so that each gets an array of just the size that it needs.
  readonly #nodes: (XmlElement | string)[] = [];
  readonly #firstChildren: number[] = [];
  #count = 0;

  /** @param linesSkipped How many lines come before the tokenizer's first. */
  constructor(
    private readonly maxDepth: number,
    private readonly linesSkipped: number,
  ) {}

  open({ prefix, name }: TagName, written: WrittenAttributes | undefined, line: number): void {
    const depth = this.#open.length;
    if (depth >= this.maxDepth) {
      throw new LimitError(`Elements are nested more than ${this.maxDepth} deep. Raise limits.maxDepth.`);
    }
    let scope = depth === 0 ? undefined : this.#open[depth - 1]?.scope;
    if (written !== undefined) {
      for (const [key, namespace] of written)
        if (isDeclaration(key)) scope = { prefix: key.slice(6), namespace, outer: scope };
    }
    const element: OpenElement = {
      namespace: this.#namespaceOf(scope, prefix, line),
      name,
      prefix,
      attributes: written === undefined ? NONE : this.#attributesOf(written, scope, line),
      children: NONE,
      scope,
      line: line + this.linesSkipped,
    };
    this.root ??= element;
    this.#nodes[this.#count++] = element;
    this.#open.push(element);
    this.#firstChildren.push(this.#count);
  }

  text(text: string): void {
    if (this.#open.length === 0) return;
    const last = this.#nodes[this.#count - 1];
    if (typeof last === 'string') this.#nodes[this.#count - 1] = last + text;
    else this.#nodes[this.#count++] = text;
  }

  close(): void {
    const element = this.#open.pop();
    const first = this.#firstChildren.pop() ?? 0;
    if (element === undefined || this.#count === first) return;
    element.children =
      this.#count === first + 1
        ? [this.#nodes[first] as XmlElement | string]
        : this.#nodes.slice(first, this.#count);
    this.#count = first;
  }

  fail(problem: string, line: number): never {
    throw new XmlSyntaxError(problem, line + this.linesSkipped);
  }

  #namespaceOf(scope: NamespaceScope | undefined, prefix: string, line: number): string {
    return (
      resolvePrefix(scope, prefix) ?? this.fail(`the namespace prefix "${prefix}" is not declared.`, line)
    );
  }

  #attributesOf(
    written: WrittenAttributes,
    scope: NamespaceScope | undefined,
    line: number,
  ): readonly XmlAttribute[] {
    const attributes: XmlAttribute[] = [];
    for (const [key, value] of written) {
      if (isDeclaration(key)) continue;
      const { prefix, name } = tagName(key);
      attributes.push({
        namespace: name === key ? '' : this.#namespaceOf(scope, prefix, line),
        name,
        prefix,
        value,
      });
    }
    return attributes;
  }
}
