import { SeededRandom } from '@rehearsal/support';
import { scanAnyXml } from './parse-xml';
import { scanPlainXml } from './scan-plain-xml';
import { TreeBuilder } from './tree-builder';

const PLAIN = [
  '<?xml version="1.0" encoding="UTF-8"?>\n<e:E xmlns:e="urn:e"\n  xmlns=\'urn:a\'>\n <a e:b="1" c=\'"\'>x &amp;lt; é</a><a/><Aa></Aa><BB/>\n</e:E>\n',
  '<a><b>1</b>t<b c="/>" /><b-2.x>&quot;]]&gt;</b-2.x></a>',
];

const PIECES = [
  ...[
    '<',
    '>',
    '/',
    '"',
    "'",
    '=',
    '&',
    ';',
    ':',
    ' ',
    '\n',
    '\t',
    '\r',
    '\0',
    '\u0085',
    '\uffff',
    '\ud800',
    '😀',
    'é',
  ],
  ...[
    'a',
    '1',
    '-',
    '?',
    '!',
    ']]>',
    '<a>',
    '</a>',
    '<b/>',
    ' c="2"',
    ' xmlns=""',
    '&#65;',
    '&x;',
    '<!--c-->',
    '<?p?>',
    '',
  ],
];

function outcomeOf(
  scan: (xml: string, tree: TreeBuilder) => boolean | void,
  xml: string,
): string | undefined {
  const tree = new TreeBuilder(3, 0);
  try {
    return scan(xml, tree) === false ? undefined : JSON.stringify(tree.root);
  } catch (error) {
    return String(error);
  }
}

test.each(PLAIN)('%j needs no saxes', (xml) => {
  expect(outcomeOf(scanPlainXml, xml)).toBe(outcomeOf(scanAnyXml, xml));
});

test('whatever it accepts or refuses, saxes does too, with the same tree or error', () => {
  const random = new SeededRandom(1);
  const below = (limit: number): number => Math.floor(random.next() * limit);
  const disagreements = [];
  let judged = 0;
  for (let round = 0; round < 20_000; round++) {
    let xml = PLAIN[below(PLAIN.length)]!;
    for (let edits = 1 + below(2); edits > 0; edits--) {
      const at = below(xml.length + 1);
      xml = xml.slice(0, at) + PIECES[below(PIECES.length)] + xml.slice(at + below(3));
    }
    const outcome = outcomeOf(scanPlainXml, xml);
    if (outcome === undefined) continue;
    judged++;
    if (outcome !== outcomeOf(scanAnyXml, xml)) disagreements.push(xml);
  }
  expect(disagreements).toEqual([]);
  expect(judged).toBeGreaterThan(1000);
});
