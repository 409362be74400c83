import type { Dice } from '../../features/xsd/random-simple-type';

const TEXTS =
  `0|-1|+5|007|1.5|1.|1e3|INF|NaN|true|TRUE|300|2147483648|x|a b|on|AB-123|abc|é|0F|AA==|1 2|a:b|P1D|PT|2030|2030-02|2030-02-28|2030-02-30|09:30:00|2030-01-01T00:00:00Z|---01|`.split(
    '|',
  );
const XSI = 'xmlns:i="http://www.w3.org/2001/XMLSchema-instance"';

const ELEMENT = '<([\\w:]+)(?: [^>]*)?(?:/>|(?<!/)>(?:(?!<\\1[ />])[^])*?</\\1>)';

/** Replaces one of the places where `pattern` matches, past the root's `<`. */
function change(
  xml: string,
  pattern: string,
  dice: Dice,
  replace: (found: RegExpExecArray) => string,
): string {
  const places = [
    ...xml.matchAll(new RegExp(`(?<=.)(?=(?<whole>${pattern.replaceAll('\\1', '\\2')}))`, 'g')),
  ];
  if (places.length === 0) return xml;
  const found = dice.pick(places);
  return xml.slice(0, found.index) + replace(found) + xml.slice(found.index + (found[1] ?? '').length);
}

const DAMAGES: readonly ((xml: string, dice: Dice) => string)[] = [
  (xml, dice) => change(xml, ELEMENT, dice, () => ''),
  (xml, dice) => change(xml, ELEMENT, dice, ([, whole = '']) => whole + whole),
  (xml, dice) =>
    change(
      xml,
      `${ELEMENT}(<[\\w:]+(?: [^>]*)?(?:/>|(?<!/)>[^<]*</[\\w:]+>))`,
      dice,
      ([, both = '', , second = '']) => second + both.slice(0, -second.length),
    ),
  (xml, dice) =>
    change(
      xml,
      '<(\\w+:\\w+)>([^<]*)</\\1>',
      dice,
      ([, , tag = '', text]) => `<${tag.split(':')[1]}>${text}</${tag.split(':')[1]}>`,
    ),
  (xml, dice) => change(xml, '<([\\w:]+)>[^<]*</\\1>', dice, ([, , tag]) => `<${tag} ${XSI} i:nil="true"/>`),
  (xml, dice) => change(xml, '</', dice, () => `${dice.pick(['<stray/>', '<stray xmlns="urn:open"/>'])}</`),
  (xml, dice) => change(xml, '(?<=>)[^<>]*</', dice, () => `${dice.pick(TEXTS)}</`),
  (xml, dice) => change(xml, '(?<=>)[^<>]+</', dice, () => `${dice.pick(TEXTS)}</`),
  (xml, dice) => change(xml, ' (?!xmlns)[\\w:]+="[^"<>]*"(?=[^<>]*>)', dice, () => ''),
  (xml, dice) =>
    change(
      xml,
      ' ((?!xmlns|xsi)[\\w:]+)="[^"<>]*"(?=[^<>]*>)',
      dice,
      ([, , name]) => ` ${name}="${dice.pick(TEXTS)}"`,
    ),
  (xml, dice) => change(xml, '<\\w[\\w:]*(?![\\w:])', dice, ([, tag]) => `${tag} stray="1"`),
];

/** The document with one small change, which may or may not leave it valid. */
export function damaged(xml: string, dice: Dice): string {
  return dice.pick(DAMAGES)(xml, dice);
}
