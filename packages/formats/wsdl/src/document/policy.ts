import { ADDRESSING_1_0, ADDRESSING_2004 } from '../envelope/addressing';
import type { Policy } from '../messages/operation-binding';
import type { WsdlNode } from './wsdl-node';

function attributeInAnyNamespace({ element }: WsdlNode, name: string): string | undefined {
  return element.attributes.find((attribute) => attribute.name === name)?.value.trim();
}

/** The assertions that bindings and ports carry, themselves or through WS-Policy references. */
export class Policies {
  readonly #byId = new Map<string, WsdlNode>();

  constructor(definitions: readonly WsdlNode[]) {
    for (const node of definitions.flatMap((root) => root.children())) {
      if (node.element.name !== 'Policy') continue;
      const id = attributeInAnyNamespace(node, 'Id') ?? attributeInAnyNamespace(node, 'id');
      this.#byId.set(id === undefined ? (node.attribute('Name') ?? '') : `#${id}`, node);
    }
  }

  of(subjects: readonly WsdlNode[]): Policy {
    const demands = subjects
      .flatMap((subject) => this.#assertionsOf(subject, new Set()))
      .filter((assertion) => !['true', '1'].includes(attributeInAnyNamespace(assertion, 'Optional') ?? ''))
      .map((assertion) => assertion.element);
    const addressing = demands.find(({ name }) => name === 'UsingAddressing' || name === 'Addressing');
    return {
      mtom: demands.some(({ name }) => name === 'OptimizedMimeSerialization' || name === 'MTOM'),
      addressing: addressing && (addressing.namespace.includes('/2004/') ? ADDRESSING_2004 : ADDRESSING_1_0),
    };
  }

  #assertionsOf(node: WsdlNode, seen: Set<WsdlNode>): WsdlNode[] {
    const references =
      node.element.name === 'PolicyReference'
        ? node.attribute('URI')
        : attributeInAnyNamespace(node, 'PolicyURIs');
    const referred = (references?.split(/\s+/) ?? []).flatMap((uri) => {
      const policy = this.#byId.get(uri);
      return policy === undefined || seen.has(policy) ? [] : this.#assertionsOf(policy, seen.add(policy));
    });
    const own = node
      .children()
      .filter(({ element }) => element.name !== 'operation')
      .flatMap((child) => [child, ...this.#assertionsOf(child, seen)]);
    return [...own, ...referred];
  }
}
