import { FileError, readTextFile } from '@rehearsal/support';
import {
  attributeOf,
  childElements,
  parseXml,
  textOf,
  XmlSyntaxError,
  type XmlElement,
} from '@rehearsal/xml';
import { tidyName } from '../names';

const BPMN = 'http://www.omg.org/spec/BPMN/20100524/MODEL';

/** The children in BPMN's own namespace, which leaves out what vendors add. */
export function partsOf(element: XmlElement, type?: string): XmlElement[] {
  return childElements(element).filter(
    (child) => child.namespace === BPMN && (type === undefined || child.name === type),
  );
}

export function idOf(element: XmlElement): string {
  return attributeOf(element, 'id')?.trim() ?? `${element.name}@${element.line}`;
}

export function nameOf(element: XmlElement | undefined): string | undefined {
  return element && tidyName(attributeOf(element, 'name'));
}

export function labelOf(element: XmlElement): string {
  return nameOf(element) ?? idOf(element);
}

export function flagOf(element: XmlElement, name: string): boolean | undefined {
  const value = attributeOf(element, name)?.trim();
  return value === undefined ? undefined : value === 'true' || value === '1';
}

/** `the inclusiveGateway "Which?"`. */
export function mention(element: XmlElement): string {
  const label = nameOf(element) ?? attributeOf(element, 'id');
  return `the ${element.name}${label === undefined ? '' : ` "${label}"`}`;
}

/** A BPMN 2.0 file, with its references resolved on demand. */
export class BpmnDocument {
  readonly #byId = new Map<string, XmlElement>();
  readonly #parents = new Map<XmlElement, XmlElement>();

  private constructor(
    readonly file: string,
    readonly root: XmlElement,
  ) {
    if (root.name !== 'definitions' || root.namespace !== BPMN) {
      const found = `<${root.name}> in ${root.namespace === '' ? 'no namespace' : root.namespace}`;
      this.fail(root, `this is not a BPMN 2.0 file: its root is ${found}, not <definitions> in ${BPMN}.`);
    }
    this.#index(root);
  }

  static async read(file: string): Promise<BpmnDocument> {
    const text = await readTextFile(file, 'xml');
    try {
      return new BpmnDocument(file, parseXml(text));
    } catch (error) {
      if (!(error instanceof XmlSyntaxError)) throw error;
      throw new FileError(`not well-formed XML: ${error.problem}`, { file, line: error.line });
    }
  }

  fail(element: XmlElement, problem: string): never {
    throw new FileError(problem, { file: this.file, line: element.line });
  }

  unsupported(element: XmlElement, construct: string, remedy?: string): never {
    this.fail(element, `${construct} is not supported.${remedy === undefined ? '' : ` ${remedy}`}`);
  }

  /** A reference is an id, which some tools write with the prefix of the target namespace. */
  find(reference: string): XmlElement | undefined {
    const id = reference.trim();
    return this.#byId.get(id) ?? this.#byId.get(id.slice(id.indexOf(':') + 1));
  }

  parentOf(element: XmlElement): XmlElement | undefined {
    return this.#parents.get(element);
  }

  /** What the attributes or children called `name` refer to. */
  targets(element: XmlElement, name: string): XmlElement[] {
    const written = [attributeOf(element, name) ?? '', ...partsOf(element, name).map(textOf)];
    return written
      .filter((reference) => reference.trim() !== '')
      .map(
        (reference) =>
          this.find(reference) ??
          this.fail(
            element,
            `${mention(element)} has the ${name} "${reference}", which is not in this file.`,
          ),
      );
  }

  target(element: XmlElement, name: string): XmlElement {
    return this.targets(element, name)[0] ?? this.fail(element, `${mention(element)} has no ${name}.`);
  }

  #index(parent: XmlElement): void {
    for (const element of partsOf(parent)) {
      if (element.name === 'extensionElements') continue;
      const id = attributeOf(element, 'id')?.trim();
      if (id !== undefined) {
        const earlier = this.#byId.get(id);
        if (earlier) this.fail(element, `the id "${id}" is already used on line ${earlier.line}.`);
        this.#byId.set(id, element);
      }
      this.#parents.set(element, parent);
      this.#index(element);
    }
  }
}
