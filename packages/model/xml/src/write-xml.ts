import { resolvePrefix, type NamespaceScope, type XmlElement } from './xml-element';

const ESCAPES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  '\t': '&#9;',
  '\n': '&#10;',
  '\r': '&#13;',
};

function escapeCharacter(character: string): string {
  return ESCAPES[character] ?? character;
}

/** Escapes element content. A carriage return is escaped too, since parsers turn a bare one into a line feed. */
export function escapeText(text: string): string {
  return /[&<>\r]/.test(text) ? text.replace(/[&<>\r]/g, escapeCharacter) : text;
}

/** Escapes the value of a double-quoted attribute. */
export function escapeAttribute(text: string): string {
  return text.replace(/[&<>"\t\n\r]/g, escapeCharacter);
}

function declarations(scope: NamespaceScope | undefined, outer: NamespaceScope | undefined): string {
  const seen = new Set<string>();
  let written = '';
  for (let binding = scope; binding !== undefined && binding !== outer; binding = binding.outer) {
    const { prefix, namespace } = binding;
    if (!seen.has(prefix) && resolvePrefix(outer, prefix) !== namespace) {
      written = ` xmlns${prefix === '' ? '' : `:${prefix}`}="${escapeAttribute(namespace)}"${written}`;
    }
    seen.add(prefix);
  }
  // An element moved here from elsewhere must not pick up its new parent's default namespace.
  const losesDefault = !seen.has('') && resolvePrefix(scope, '') === '' && resolvePrefix(outer, '') !== '';
  return losesDefault ? `${written} xmlns=""` : written;
}

function prefixed({ prefix, name }: { prefix: string; name: string }): string {
  return prefix === '' ? name : `${prefix}:${name}`;
}

/** Writes an element with every prefix that it has in scope and `outer` lacks, since its text may use them. */
export function writeXml(element: XmlElement, outer?: NamespaceScope): string {
  const tag = prefixed(element);
  let xml = `<${tag}${element.scope === outer ? '' : declarations(element.scope, outer)}`;
  for (const attribute of element.attributes) {
    xml += ` ${prefixed(attribute)}="${escapeAttribute(attribute.value)}"`;
  }
  if (element.children.length === 0) return `${xml}/>`;
  xml += '>';
  for (const child of element.children) {
    xml += typeof child === 'string' ? escapeText(child) : writeXml(child, element.scope);
  }
  return `${xml}</${tag}>`;
}
