import type { FieldPlace } from '@rehearsal/support';
import { XSI_NAMESPACE, type XmlElement } from '@rehearsal/xml';
import { isSecretLeaf, type LeafMapper } from './map-secrets';

/** A copy of `element`, which lies at `place`. Only texts and attributes' values change, so it is still XML. */
export function redactXml(element: XmlElement, place: FieldPlace, mapper: LeafMapper): XmlElement {
  const map = (text: string, at: FieldPlace): string =>
    String(isSecretLeaf(text.trim(), at) ? mapper.secret(text, at) : mapper.other(text, at));
  const { fields } = mapper;
  return {
    ...element,
    attributes: element.attributes.map((attribute) =>
      attribute.namespace === XSI_NAMESPACE
        ? attribute
        : { ...attribute, value: map(attribute.value, fields.below(place, attribute.name)) },
    ),
    children: element.children.map((child) =>
      typeof child === 'string'
        ? map(child, place)
        : redactXml(child, fields.below(place, child.name), mapper),
    ),
  };
}
