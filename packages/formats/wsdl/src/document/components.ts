import { suggest } from '@rehearsal/support';
import { resolveName } from '@rehearsal/xml';
import type { WsdlNode } from './wsdl-node';

type Kind = 'message' | 'portType' | 'binding' | 'service';

/** The named parts of a contract, over all its WSDL documents. */
export class Components {
  readonly #byName = new Map<string, WsdlNode[]>();

  constructor(readonly definitions: readonly WsdlNode[]) {
    for (const node of definitions.flatMap((root) => root.children())) {
      const key = `${node.element.name} ${node.attribute('name')}`;
      this.#byName.set(key, [...(this.#byName.get(key) ?? []), node]);
    }
  }

  all(kind: Kind): WsdlNode[] {
    return this.definitions.flatMap((root) => root.children(kind));
  }

  /** What an attribute of `from` refers to. Generators often get the prefix wrong, so a unique name is enough. */
  find(kind: Kind, from: WsdlNode, attribute: string): WsdlNode | undefined {
    const written = from.required(attribute);
    const namespace = resolveName(from.element, written)?.namespace;
    const named = this.#byName.get(`${kind} ${localName(written)}`) ?? [];
    return (
      named.find((node) => node.targetNamespace === namespace) ?? (named.length === 1 ? named[0] : undefined)
    );
  }

  get(kind: Kind, from: WsdlNode, attribute: string): WsdlNode {
    const found = this.find(kind, from, attribute);
    if (found !== undefined) return found;
    const written = from.required(attribute);
    const name = localName(written);
    const namespaces = this.#byName.get(`${kind} ${name}`)?.map((node) => node.targetNamespace);
    const advice = namespaces
      ? `Check its prefix: that name is defined in ${namespaces.join(' and ')}.`
      : suggest(
          name,
          this.all(kind).map((node) => node.name),
        );
    return from.fail(`there is no ${kind} "${written}". ${advice}`);
  }
}

function localName(written: string): string {
  return written.slice(written.indexOf(':') + 1);
}
