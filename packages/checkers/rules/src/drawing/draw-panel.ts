import {
  drawArrowhead,
  drawCircle,
  drawLine,
  drawText,
  LINE_HEIGHT,
  widthOf,
  type Picture,
  type Spot,
} from '@rehearsal/drawing';
import { BEGIN, END } from '../compiling/compiled-rule';
import { layOut, type Box, type Layout, type Link } from './lay-out';

const RADIUS = 9;
const TEXT_GAP = RADIUS + 4;

export interface DrawnPoint {
  readonly id: number;
  readonly title: string;
  readonly lines: readonly string[];
  readonly colour: string;
  /** That of its consequent. */
  readonly number?: number | undefined;
}

export interface DrawnLink extends Link {
  readonly colour: string;
  readonly isArrow: boolean;
  readonly next?: boolean | undefined;
  readonly previous?: boolean | undefined;
}

/** The dot is in the middle, with the name above and the label below. */
function boxOf({ title, lines }: DrawnPoint): Box {
  return {
    width: Math.max(widthOf([title, ...lines]), 72),
    height: 2 * (TEXT_GAP + Math.max(1, lines.length) * LINE_HEIGHT),
  };
}

function drawDot({ id, colour, number }: DrawnPoint, centre: Spot): string {
  if (id === BEGIN) return drawCircle(centre, RADIUS + 2, colour);
  if (id === END)
    return drawCircle(centre, RADIUS + 1, colour, '#ffffff') + drawCircle(centre, RADIUS - 3, colour);
  if (number === undefined) return drawCircle(centre, RADIUS - 2, colour);
  return (
    drawCircle(centre, RADIUS, colour) +
    drawText([String(number)], { x: centre.x, y: centre.y - LINE_HEIGHT / 2 }, '#ffffff')
  );
}

function drawPoint(point: DrawnPoint, { x, y }: Spot): string {
  return [
    drawDot(point, { x, y }),
    drawText(
      [point.title],
      { x, y: y - TEXT_GAP - LINE_HEIGHT },
      point.colour,
      'text-anchor="middle" font-weight="bold"',
    ),
    drawText(point.lines, { x, y: y + TEXT_GAP }, point.colour),
  ].join('');
}

/** A link leaves and enters its dots sideways, so that it never crosses their text. Links of one dot fan out. */
function drawLink(
  link: DrawnLink,
  { spots, text }: Layout['routes'][number],
  layout: Layout,
  boxes: Map<number, Box>,
): string {
  const { colour } = link;
  const end = (
    id: number,
    side: number,
    neighbour: Spot | undefined,
  ): { rim: Spot; border: Spot; inward: Spot } => {
    const { x, y } = layout.centres.get(id) as Spot;
    const lean = Math.max(-1, Math.min(1, ((neighbour?.y ?? y) - y) / 20));
    const at = (distance: number): Spot => ({ x: x + side * distance, y: y + lean * 7 });
    return { rim: at(RADIUS + 1), inward: at(RADIUS + 12), border: at((boxes.get(id) as Box).width / 2 + 2) };
  };
  const start = end(link.from, 1, spots[1]);
  const finish = end(link.to, -1, spots.at(-2));
  const way = [start.rim, start.border, ...spots.slice(1, -1), finish.border, finish.rim];
  return [
    drawLine(way, colour, link.isArrow ? '' : 'stroke-dasharray="4 3"'),
    link.isArrow ? drawArrowhead(finish.border, finish.rim, colour) : '',
    link.next ? drawArrowhead(finish.border, finish.inward, colour, 'open') : '',
    link.previous ? drawArrowhead(start.border, start.inward, colour, 'open') : '',
    drawText(link.lines, text, colour),
  ].join('');
}

export function drawPanel(points: readonly DrawnPoint[], links: readonly DrawnLink[]): Picture {
  const boxes = new Map(points.map((point) => [point.id, boxOf(point)]));
  const layout = layOut(boxes, links);
  const content = [
    ...layout.routes.map((route, place) => drawLink(links[place] as DrawnLink, route, layout, boxes)),
    ...points.map((point) => drawPoint(point, layout.centres.get(point.id) as Spot)),
  ].join('\n');
  return { content, width: layout.width, height: layout.height };
}
