import { childElements, type QualifiedName, type XmlElement } from '@rehearsal/xml';
import type { Part } from '@rehearsal/xsd';
import { SOAP_1_1, SOAP_1_2 } from './soap-version';

const RPC_NAMESPACE = 'http://www.w3.org/2003/05/soap-rpc';

function isEnvelopeAttribute({ namespace }: QualifiedName): boolean {
  return (
    namespace === SOAP_1_1.namespace ||
    namespace === SOAP_1_2.namespace ||
    namespace.endsWith('utility-1.0.xsd')
  );
}

/** Takes out what SOAP adds and no schema declares: `mustUnderstand`, `encodingStyle`, `wsu:Id`, `rpc:result`. */
export function withoutSoapMarkup(element: XmlElement, isRpc: boolean): XmlElement {
  if (element.attributes.length === 0 && !isRpc) return element;
  return {
    ...element,
    attributes: element.attributes.filter((attribute) => !isEnvelopeAttribute(attribute)),
    children: element.children.filter(
      (child) => typeof child === 'string' || child.namespace !== RPC_NAMESPACE,
    ),
  };
}

/** Some stacks put an rpc part's element inside an accessor named after the part, or give it that name. */
export function withoutAccessors(wrapper: XmlElement, parts: readonly Part[]): XmlElement {
  if (parts.every(({ element }) => element === undefined)) return wrapper;
  const children = wrapper.children.map((child) => {
    if (typeof child === 'string' || child.namespace !== '') return child;
    const declared = parts.find(({ name }) => name === child.name)?.element;
    if (declared === undefined || (declared.name === child.name && declared.namespace === '')) return child;
    const [inner, second] = childElements(child);
    const holdsIt = inner?.name === declared.name && inner.namespace === declared.namespace && !second;
    return holdsIt ? inner : { ...child, ...declared };
  });
  return { ...wrapper, children };
}
