import { escapeText } from '@rehearsal/xml';

export const BLACK = '#000000';
export const GREY = '#808080';
export const LINE_HEIGHT = 15;
export const MARGIN = 16;

/** The font is monospaced, so that the width of a text is known without measuring it. */
const CHARACTER_WIDTH = 7.3;
const WIDE = /[\u1100-\u115f\u2e80-\ud7a3\uf900-\ufaff\uff00-\uff60]/g;
// eslint-disable-next-line no-control-regex -- XML cannot hold these, even escaped
const UNWRITABLE = /[\u0000-\u001f\ufffe\uffff]|\p{Surrogate}/gu;

export interface Spot {
  readonly x: number;
  readonly y: number;
}

/** Some SVG whose top left corner is at the origin. */
export interface Picture {
  readonly content: string;
  readonly width: number;
  readonly height: number;
}

export function round(length: number): number {
  return Math.round(length * 10) / 10;
}

function escape(text: string): string {
  return escapeText(text.replace(UNWRITABLE, '\ufffd'));
}

export function widthOf(lines: readonly string[]): number {
  return Math.max(0, ...lines.map((line) => line.replace(WIDE, '..').length)) * CHARACTER_WIDTH;
}

/** Breaks a text at spaces, into lines of about `most` characters. */
export function wrap(text: string, most = 30): string[] {
  const lines: string[] = [];
  for (const word of text.split(/(?<!:)\s+/)) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < most) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

/** Lines of text, from the top `y` down. */
export function drawText(
  lines: readonly string[],
  { x, y }: Spot,
  colour: string,
  style = 'text-anchor="middle"',
): string {
  const baseline = (place: number): number => round(y + (place + 0.75) * LINE_HEIGHT);
  return lines
    .map(
      (line, place) =>
        `<text x="${round(x)}" y="${baseline(place)}" fill="${colour}" ${style}>${escape(line)}</text>`,
    )
    .join('');
}

export function drawCircle({ x, y }: Spot, radius: number, stroke: string, fill = stroke): string {
  return `<circle cx="${round(x)}" cy="${round(y)}" r="${radius}" stroke="${stroke}" fill="${fill}"/>`;
}

/** A line through the spots, with rounded corners. */
export function drawLine(spots: readonly Spot[], colour: string, style = ''): string {
  const at = ({ x, y }: Spot): string => `${round(x)} ${round(y)}`;
  const towards = (from: Spot, to: Spot): Spot => {
    const share = Math.min(0.5, 12 / (Math.hypot(to.x - from.x, to.y - from.y) || 1));
    return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
  };
  const steps = spots.map((spot, place) => {
    const [before, after] = [spots[place - 1], spots[place + 1]];
    if (before === undefined) return `M${at(spot)}`;
    return after === undefined
      ? `L${at(spot)}`
      : `L${at(towards(spot, before))}Q${at(spot)} ${at(towards(spot, after))}`;
  });
  return `<path d="${steps.join('')}" fill="none" stroke="${colour}" stroke-width="1.3" ${style}/>`;
}

/** Drawn in place, as a marker's id would clash when several pictures stand in one page. */
export function drawArrowhead(
  from: Spot,
  tip: Spot,
  colour: string,
  shape: 'solid' | 'open' = 'solid',
): string {
  const angle = round((Math.atan2(tip.y - from.y, tip.x - from.x) * 180) / Math.PI);
  const look =
    shape === 'solid'
      ? `d="M-9 -4L0 0L-9 4Z" fill="${colour}"`
      : `d="M-8 -5L0 0L-8 5" fill="none" stroke="${colour}" stroke-width="1.3"`;
  return `<path ${look} transform="translate(${round(tip.x)} ${round(tip.y)}) rotate(${angle})"/>`;
}

export function textPicture(lines: readonly string[], colour: string, style = ''): Picture {
  return {
    content: drawText(lines, { x: 0, y: 0 }, colour, style),
    width: widthOf(lines),
    height: lines.length * LINE_HEIGHT,
  };
}

/** A whole document: the title, and below it the pictures, one under the other. */
export function svgDocument(title: string, pictures: readonly Picture[]): string {
  const all = [
    textPicture(wrap(title, 90), BLACK, 'font-weight="bold"'),
    ...pictures.filter(({ height }) => height > 0),
  ];
  const width = Math.ceil(Math.max(...all.map((picture) => picture.width))) + 2 * MARGIN;
  let height = MARGIN;
  const groups = all.map((picture) => {
    const top = height;
    height += Math.ceil(picture.height) + MARGIN;
    return `<g transform="translate(${MARGIN} ${top})">${picture.content}</g>`;
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="12">`,
    `<title>${escape(title)}</title>`,
    `<rect width="${width}" height="${height}" fill="#ffffff"/>`,
    ...groups,
    '</svg>\n',
  ].join('\n');
}
