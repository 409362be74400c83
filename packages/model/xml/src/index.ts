export { DEFAULT_MAX_DEPTH, parseXml, XmlSyntaxError } from './parse-xml';
export { sameXml } from './same-xml';
export { isNil, untypedValue } from './untyped-value';
export { escapeAttribute, escapeText, writeXml } from './write-xml';
export {
  attributeOf,
  childElements,
  expandedName,
  mapChildren,
  resolveName,
  resolvePrefix,
  textOf,
  XML_NAMESPACE,
  XSI_NAMESPACE,
  type NamespaceScope,
  type QualifiedName,
  type XmlAttribute,
  type XmlElement,
} from './xml-element';
export { isXmlName, isXmlText, xmlAttribute, xmlText } from './xml-text';
