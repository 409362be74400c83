import { formatValue, isPlainObject, UsageError } from '@rehearsal/support';
import { escapeAttribute, escapeText, isXmlText, XSI_NAMESPACE } from '@rehearsal/xml';
import { textIn } from '../references/nodes';
import type { Outline } from '../schema/outline';
import { textOfValue } from './typed-text';

const NAME = /^[\p{L}_][\p{L}\p{N}_.-]*(:[\p{L}_][\p{L}\p{N}_.-]*)?$/u;

/** The element or attribute for a property. An array's own name counts only if it is wrapped. */
export function xmlName({ xml, types }: Outline, property: string): string {
  return (types.has('array') && xml.wrapped !== true ? undefined : textIn(xml.name)) ?? property;
}

function checkedText(value: unknown): string {
  const text = Buffer.isBuffer(value) ? value.toString('base64') : textOfValue(value);
  if (!isXmlText(text)) throw new UsageError(`XML cannot hold a character in ${formatValue(text, 60)}.`);
  return text;
}

/** The name with its prefix, and the attribute that binds its namespace. */
function qualified(name: string, { xml }: Outline, isAttribute = false): [string, string] {
  const namespace = textIn(xml.namespace);
  const prefix = textIn(xml.prefix) ?? (isAttribute && namespace ? 'ns' : undefined);
  const tag = prefix && !name.includes(':') ? `${prefix}:${name}` : name;
  if (!NAME.test(tag)) throw new UsageError(`${formatValue(tag)} cannot be the name of an XML element.`);
  return [tag, namespace ? ` xmlns${prefix ? `:${prefix}` : ''}="${escapeAttribute(namespace)}"` : ''];
}

/** @param bound The prefixes that are declared around it. One that is not is left off. */
function element(name: string, value: unknown, outline: Outline, bound: readonly unknown[]): string {
  const inScope = outline.xml.namespace ? [...bound, outline.xml.prefix] : bound;
  const usable = (tag: string, { xml }: Outline): string =>
    xml.namespace || inScope.includes(xml.prefix) ? tag : tag.replace(/^.*:/, '');
  const [written, binding] = qualified(name, outline);
  const tag = usable(written, outline);
  const attributes = new Set([binding]);
  let content = '';
  if (value === null) attributes.add(` xmlns:xsi="${XSI_NAMESPACE}" xsi:nil="true"`);
  else if (Array.isArray(value))
    content = entries(outline.entry().name ?? name, name, value, outline, inScope);
  else if (!isPlainObject(value)) content = escapeText(checkedText(value));

  for (const [key, field] of Object.entries(isPlainObject(value) ? value : {})) {
    const own = outline.field(key);
    const label = xmlName(own, key);
    if (key === '#text') content += escapeText(checkedText(field));
    else if (own.xml.attribute === true || key.startsWith('@')) {
      const [attribute, declaration] = qualified(label.replace(/^@/, ''), own, true);
      if (field !== null)
        attributes
          .add(declaration)
          .add(` ${usable(attribute, own)}="${escapeAttribute(checkedText(field))}"`);
    } else if (Array.isArray(field) && own.xml.wrapped !== true)
      content += entries(key, key, field, own, inScope);
    else content += element(label, field, own, inScope);
  }
  return `<${tag}${[...attributes].join('')}>${content}</${tag}>`;
}

function entries(
  atRoot: string,
  name: string,
  value: unknown[],
  outline: Outline,
  bound: readonly unknown[],
): string {
  const usual = outline.xml.wrapped === true ? name : atRoot;
  return value
    .map((entry, index) => element(xmlName(outline.entry(index), usual), entry, outline.entry(index), bound))
    .join('');
}

/** XML as the schema's `xml` objects describe it. Throws `UsageError` for what XML cannot hold. */
export function writeXmlBody(value: unknown, outline: Outline, rootName?: string): string {
  const name =
    rootName ?? textIn(outline.xml.name) ?? outline.name?.replace(/[^\p{L}\p{N}_.-]/gu, '_') ?? 'root';
  return `<?xml version="1.0" encoding="UTF-8"?>${element(name, value, outline, [])}`;
}
