import { LINE_HEIGHT, widthOf, type Spot } from '@rehearsal/drawing';
import { loadDependency } from '@rehearsal/support';

export interface Box {
  readonly width: number;
  readonly height: number;
}

export interface Link {
  readonly from: number;
  readonly to: number;
  readonly lines: readonly string[];
}

export interface Layout extends Box {
  readonly centres: ReadonlyMap<number, Spot>;
  /** For each link: its way from the border of one box to the other, and the top middle of its text. */
  readonly routes: readonly { readonly spots: readonly Spot[]; readonly text: Spot }[];
}

/** Places boxes from left to right, leaving room above each link for its text. */
export function layOut(boxes: ReadonlyMap<number, Box>, links: readonly Link[]): Layout {
  const dagre = loadDependency<typeof import('@dagrejs/dagre')>('@dagrejs/dagre');
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ rankdir: 'LR', nodesep: 24, edgesep: 16, ranksep: 56 });
  for (const [id, { width, height }] of boxes) graph.setNode(String(id), { width, height });
  // A link runs through the middle of its box, so the box is twice as high as the text.
  const heightOf = ({ lines }: Link): number => lines.length * LINE_HEIGHT + 3;
  links.forEach((link, place) => {
    const size = { width: widthOf(link.lines) + 8, height: 2 * heightOf(link), labelpos: 'c' };
    graph.setEdge(String(link.from), String(link.to), size, String(place));
  });
  dagre.layout(graph);

  const routes = links.map((link, place) => {
    const edge = graph.edge({ v: String(link.from), w: String(link.to), name: String(place) });
    const { x, y, width, points } = edge as unknown as Spot & Box & { points: Spot[] };
    const half = (Math.sign((points.at(-1)?.x ?? 0) - (points[0]?.x ?? 0)) * width) / 2;
    const spots = points.flatMap((spot) =>
      spot.x === x && spot.y === y
        ? [
            { x: x - half, y },
            { x: x + half, y },
          ]
        : [spot],
    );
    return { spots, text: { x, y: y - heightOf(link) } };
  });
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    routes,
    centres: new Map([...boxes.keys()].map((id) => [id, graph.node(String(id))])),
  };
}
