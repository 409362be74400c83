import { loadDependency } from '@rehearsal/support';
import { scanPlainXml } from './scan-plain-xml';
import { tagName, TreeBuilder } from './tree-builder';
import type { XmlElement } from './xml-element';

export { XmlSyntaxError } from './tree-builder';

export const DEFAULT_MAX_DEPTH = 256;

let saxes: typeof import('saxes') | undefined;

export function scanAnyXml(xml: string, tree: TreeBuilder): void {
  saxes ??= loadDependency<typeof import('saxes')>('saxes');
  const parser = new saxes.SaxesParser();
  const fail = (problem: string): never => tree.fail(problem, parser.line);
  parser.on('opentag', ({ name, attributes }) => {
    const written: [string, string][] = [];
    for (const key in attributes) written.push([key, attributes[key] ?? '']);
    tree.open(tagName(name), written.length === 0 ? undefined : written, parser.line);
  });
  parser.on('closetag', () => tree.close());
  parser.on('text', (text) => tree.text(text));
  parser.on('cdata', (text) => tree.text(text));
  parser.on('doctype', () => fail('a document type declaration (DOCTYPE) is not allowed.'));
  parser.on('error', (error) => fail(error.message.replace(/^\d+:\d+: /, '')));
  parser.write(xml).close();
}

/** Reads a whole document. Throws `XmlSyntaxError` or `LimitError`. */
export function parseXml(text: string, maxDepth = DEFAULT_MAX_DEPTH): XmlElement {
  // Templates and PHP scripts often leave blank lines before the XML declaration.
  const xml = text.trimStart();
  const linesSkipped = xml === text ? 0 : text.slice(0, text.length - xml.length).split('\n').length - 1;
  let tree = new TreeBuilder(maxDepth, linesSkipped);
  if (xml !== '' && !xml.startsWith('<')) tree.fail('expected XML, but the text does not start with "<".', 1);
  if (!scanPlainXml(xml, tree)) scanAnyXml(xml, (tree = new TreeBuilder(maxDepth, linesSkipped)));
  return tree.root ?? tree.fail('there is no root element.', 1);
}
