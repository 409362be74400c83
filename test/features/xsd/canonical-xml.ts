import { SaxesParser } from 'saxes';

/** XML with namespaces in place of prefixes, and sorted attributes. Text that looks like `p:name` is resolved too. */
export function canonicalXml(xml: string): string {
  const parser = new SaxesParser({ xmlns: true });
  const scopes: Record<string, string>[] = [];
  let written = '';
  const name = (uri: string, local: string): string => (uri === '' ? local : `{${uri}}${local}`);
  const resolved = (text: string): string =>
    JSON.stringify(
      text.replace(/^(\w+):(\w+)$/, (whole, prefix: string, local: string) => {
        const uri = scopes.at(-1)?.[prefix];
        return uri === undefined ? whole : name(uri, local);
      }),
    );
  parser.on('opentag', ({ uri, local, attributes, ns }) => {
    scopes.push({ ...scopes.at(-1), ...ns });
    const own = Object.values(attributes)
      .filter((attribute) => attribute.uri !== 'http://www.w3.org/2000/xmlns/')
      .map((attribute) => ` ${name(attribute.uri, attribute.local)}=${resolved(attribute.value)}`);
    written += `\n${' '.repeat(scopes.length)}${name(uri, local)}${own.sort().join('')}`;
  });
  parser.on('text', (text) => (written += `\n${' '.repeat(scopes.length + 1)}${resolved(text)}`));
  parser.on('closetag', () => void scopes.pop());
  parser.write(xml).close();
  return written;
}
