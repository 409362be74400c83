import path from 'node:path';
import type { Element } from '@xmldom/xmldom';
import { attribute, children, parseFile, present, resolve } from './dom';

export interface BoundMessage {
  readonly isLiteral: boolean;
  /** The `part` elements that go in the body. */
  readonly parts: readonly Element[];
  readonly rpcWrapper: { readonly namespace: string; readonly name: string } | undefined;
}

export interface BoundOperation {
  readonly binding: string;
  readonly name: string;
  readonly request: BoundMessage;
  readonly response: BoundMessage | undefined;
}

/** A second opinion on what a WSDL says. */
export class Outline {
  /** The root of each document that `wsdl:import` leads to, by file. */
  readonly documents = new Map<string, Element>();
  readonly operations: readonly BoundOperation[];

  constructor(entry: string) {
    this.#read(entry);
    this.operations = this.#all('binding')
      .filter((binding) => children(binding, 'binding')[0]?.namespaceURI?.includes('/wsdl/soap'))
      .flatMap((binding) => children(binding, 'operation').map((bound) => this.#operation(binding, bound)));
  }

  #read(file: string): void {
    if (this.documents.has(file)) return;
    const root = parseFile(file);
    this.documents.set(file, root);
    if (root.localName !== 'definitions') return;
    for (const reference of children(root, 'import')) {
      this.#read(path.resolve(path.dirname(file), present(attribute(reference, 'location'))));
    }
  }

  #all(kind: string): Element[] {
    return [...this.documents.values()].flatMap((root) => children(root, kind));
  }

  #find(kind: string, from: Element, reference: string): Element {
    const { name, namespace } = resolve(from, reference);
    const named = this.#all(kind).filter((element) => attribute(element, 'name') === name);
    return (
      named.find(({ parentElement }) => parentElement?.getAttribute('targetNamespace') === namespace) ??
      present(named[0])
    );
  }

  #operation(binding: Element, bound: Element): BoundOperation {
    const name = present(attribute(bound, 'name'));
    const portType = this.#find('portType', binding, 'type');
    const abstract = children(portType, 'operation').find((element) => attribute(element, 'name') === name);
    const style =
      attribute(children(bound, 'operation')[0], 'style') ??
      attribute(children(binding, 'binding')[0], 'style');

    const message = (direction: string, wrapper: string): BoundMessage | undefined => {
      const [declared] = children(abstract, direction);
      if (declared === undefined) return undefined;
      const [sections] = children(bound, direction);
      const [body] = children(sections, 'body');
      const listed = attribute(body, 'parts')?.split(' ');
      const headers = children(sections, 'header').map((header) => attribute(header, 'part'));
      const namespace =
        attribute(body, 'namespace') ??
        present(attribute(present(portType.parentElement), 'targetNamespace'));
      return {
        isLiteral: attribute(body, 'use') !== 'encoded',
        parts: children(this.#find('message', declared, 'message'), 'part').filter(
          (part) =>
            listed?.includes(present(attribute(part, 'name'))) ?? !headers.includes(attribute(part, 'name')),
        ),
        rpcWrapper: style === 'rpc' ? { namespace, name: wrapper } : undefined,
      };
    };
    return {
      binding: present(attribute(binding, 'name')),
      name,
      request: present(message('input', name)),
      response: message('output', `${name}Response`),
    };
  }
}
