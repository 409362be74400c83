import type { Bounds, Layout, LayoutEdge, LayoutShape } from '@rehearsal/conformance';
import { svg } from '../dom';

const MARGIN = 30;
const LINE_HEIGHT = 13;
const CHARACTER_WIDTH = 6.2;

const GATEWAY_SIGNS: Readonly<Record<string, string>> = {
  exclusiveGateway: 'M-7 -8L7 8M7 -8L-7 8',
  parallelGateway: 'M0 -11V11M-11 0H11',
  inclusiveGateway: 'M-10 0a10 10 0 1 0 20 0a10 10 0 1 0 -20 0',
  eventBasedGateway: 'M0 -9L9 -2L5 8H-5L-9 -2Z',
  complexGateway: 'M0 -11V11M-11 0H11M-8 -8L8 8M8 -8L-8 8',
};
const LOOP_SIGNS: Readonly<Record<string, string>> = {
  Standard: '↻',
  MultiInstanceParallel: '|||',
  MultiInstanceSequential: '≡',
};

/** Operations' names have no spaces, so a line may also break before a capital. */
function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  const fits = (line: string): boolean => line.trim().length * CHARACTER_WIDTH <= width;
  const words = text
    .split(/(?<=\s)/)
    .flatMap((word) => (fits(word) ? word : word.split(/(?<=\p{Ll})(?=\p{Lu})/u)));
  for (const word of words) {
    const last = lines.at(-1);
    if (last !== undefined && fits(last + word)) lines[lines.length - 1] = last + word;
    else lines.push(word);
  }
  return lines.map((line) => line.trim());
}

function caption(text: string | undefined, { x, y, width, height }: Bounds, isTurned = false): SVGElement {
  const lines = text ? wrap(text, Math.max((isTurned ? height : width) - 4, 90)) : [];
  const transform = `translate(${x + width / 2} ${y + height / 2})${isTurned ? ' rotate(-90)' : ''}`;
  const top = 4 - ((lines.length - 1) * LINE_HEIGHT) / 2;
  return svg(
    'g',
    { transform },
    ...lines.map((line, place) => svg('text', { y: top + place * LINE_HEIGHT }, line)),
  );
}

function isInside(inner: Bounds, outer: Bounds): boolean {
  const [x, y] = [inner.x + inner.width / 2 - outer.x, inner.y + inner.height / 2 - outer.y];
  return x > 0 && x < outer.width && y > 0 && y < outer.height;
}

function activity(shape: LayoutShape, all: readonly LayoutShape[]): SVGElement[] {
  const { x, y, width, height, name, loop } = shape;
  const bands = all.filter(
    (other) => other.band && isInside(other, shape) && Math.abs(other.width - width) < 3,
  );
  const top = Math.max(
    y,
    ...bands.filter((band) => band.y < y + height / 2).map((band) => band.y + band.height),
  );
  const bottom = Math.min(
    y + height,
    ...bands.filter((band) => band.y > y + height / 2).map((band) => band.y),
  );
  const isOpen = shape.expanded && /sub|transaction/i.test(shape.type);
  return [
    svg('rect', { x, y, width, height, rx: 8, class: isOpen ? 'frame' : 'figure' }),
    caption(name, { x, y: top, width, height: isOpen ? 24 : bottom - top - (loop ? 8 : 0) }),
    svg('text', { x: x + width / 2, y: bottom - 4 }, loop && LOOP_SIGNS[loop]),
  ];
}

function figureOf(shape: LayoutShape, all: readonly LayoutShape[]): SVGElement[] {
  const { x, y, width, height, type, name, band } = shape;
  const [cx, cy] = [x + width / 2, y + height / 2];
  const below = (): SVGElement => caption(name, shape.label ?? { x, y: y + height, width, height: 30 });
  const rect = (kind: string): SVGElement => svg('rect', { x, y, width, height, class: kind });
  if (band)
    return [
      rect(band.includes('non_initiating') ? 'band' : 'band initiating'),
      caption(`${name ?? ''}${shape.multiple ? ' |||' : ''}`, shape),
    ];
  if (type === 'participant' || type === 'lane') {
    const isTurned = width > height && all.some((other) => other !== shape && isInside(other, shape));
    return [
      rect('frame'),
      caption(name, isTurned ? { x, y, width: 30, height } : { x, y, width, height: 30 }, isTurned),
    ];
  }
  if (type.endsWith('Gateway')) {
    const diamond = svg('path', {
      class: 'figure',
      d: `M${cx} ${y}L${x + width} ${cy}L${cx} ${y + height}L${x} ${cy}Z`,
    });
    return [
      diamond,
      svg('path', { class: 'symbol', d: GATEWAY_SIGNS[type], transform: `translate(${cx} ${cy})` }),
      below(),
    ];
  }
  if (type.endsWith('Event')) {
    const radii = type === 'startEvent' || type === 'endEvent' ? [width / 2] : [width / 2, width / 2 - 3];
    return [
      ...radii.map((r) => svg('circle', { cx, cy, r, class: type === 'endEvent' ? 'figure end' : 'figure' })),
      below(),
    ];
  }
  if (type === 'textAnnotation')
    return [svg('path', { class: 'line', d: `M${x + 10} ${y}H${x}v${height}h10` }), caption(name, shape)];
  if (type === 'group') return [rect('frame')];
  return /^(message|data)/.test(type) ? [rect('figure'), below()] : activity(shape, all);
}

function edgeOf({ type, name, label, points }: LayoutEdge): SVGElement[] {
  const [before, tip] = points.slice(-2);
  if (!before || !tip) return [];
  const angle = (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI;
  const halfway = { x: (before.x + tip.x) / 2, y: (before.y + tip.y) / 2 - 10, width: 0, height: 0 };
  return [
    svg('polyline', {
      class: type === 'sequenceFlow' ? 'line' : 'line dashed',
      points: points.map(({ x, y }) => `${x},${y}`).join(' '),
    }),
    svg('path', {
      class: 'tip',
      d: 'M-9 -4L0 0L-9 4Z',
      transform: `translate(${tip.x} ${tip.y}) rotate(${angle})`,
    }),
    caption(name, label ?? halfway),
  ];
}

/** Draws a diagram where its file puts each part. An element's standing becomes its class. */
export function drawBpmn(
  { shapes, edges }: Layout,
  standingOf: (id: string) => string | undefined,
): { element: SVGElement; width: number; height: number } {
  const boxes = [...shapes, ...[...shapes, ...edges].flatMap(({ label }) => label ?? [])];
  const corners = [
    ...boxes,
    ...boxes.map((box) => ({ x: box.x + box.width, y: box.y + box.height })),
    ...edges.flatMap(({ points }) => points),
  ];
  const extent = (values: number[]): [number, number] =>
    values.length === 0
      ? [0, 0]
      : [Math.min(...values) - MARGIN, Math.max(...values) - Math.min(...values) + 2 * MARGIN];
  const [[left, width], [top, height]] = [
    extent(corners.map(({ x }) => x)),
    extent(corners.map(({ y }) => y)),
  ];
  const group = ({ id, name }: LayoutShape | LayoutEdge, parts: SVGElement[]): SVGElement => {
    const standing = standingOf(id);
    return svg(
      'g',
      { class: standing, 'data-element': id },
      standing && svg('title', {}, `${name ?? id}: ${standing}`),
      ...parts,
    );
  };
  const element = svg(
    'svg',
    { class: 'bpmn', viewBox: `${left} ${top} ${width} ${height}` },
    ...shapes.map((shape) => group(shape, figureOf(shape, shapes))),
    ...edges.map((edge) => group(edge, edgeOf(edge))),
  );
  return { element, width, height };
}
