import { ContractError, type Place } from '@rehearsal/support';
import { attributeOf, textOf, type XmlElement } from '@rehearsal/xml';

export const WSDL_NAMESPACE = 'http://schemas.xmlsoap.org/wsdl/';

/** An element of a WSDL document, which knows where it stands. */
export class WsdlNode {
  constructor(
    readonly element: XmlElement,
    readonly file: string,
    readonly targetNamespace: string,
  ) {}

  get name(): string {
    return this.required('name');
  }

  get place(): Place {
    return { file: this.file, line: this.element.line };
  }

  get documentation(): string | undefined {
    const found = this.child('documentation');
    return (found && textOf(found.element).replace(/\s+/g, ' ').trim()) || undefined;
  }

  attribute(name: string): string | undefined {
    return attributeOf(this.element, name)?.trim();
  }

  required(name: string): string {
    return this.attribute(name) ?? this.fail(`<${this.element.name}> lacks its "${name}" attribute.`);
  }

  /** All child elements, or those of one name. */
  children(name?: string, namespace = WSDL_NAMESPACE): WsdlNode[] {
    const found: WsdlNode[] = [];
    for (const child of this.element.children) {
      if (typeof child === 'string') continue;
      if (name === undefined || (child.name === name && child.namespace === namespace)) {
        found.push(new WsdlNode(child, this.file, this.targetNamespace));
      }
    }
    return found;
  }

  child(name: string, namespace = WSDL_NAMESPACE): WsdlNode | undefined {
    return this.children(name, namespace)[0];
  }

  descendants(): WsdlNode[] {
    return this.children().flatMap((child) => [child, ...child.descendants()]);
  }

  fail(problem: string): never {
    throw new ContractError(problem, this.place);
  }
}
