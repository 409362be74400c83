// The report's page is compiled with these types and without Node's, so this file imports nothing.

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Bounds extends Point {
  readonly width: number;
  readonly height: number;
}

export interface Drawn {
  /** The id of the element that is drawn, as in interactions and in coverage. */
  readonly id: string;
  /** The element's tag, such as `choreographyTask`. */
  readonly type: string;
  readonly name: string | undefined;
  readonly label: Bounds | undefined;
}

export interface LayoutShape extends Drawn, Bounds {
  /** `Standard`, `MultiInstanceParallel` or `MultiInstanceSequential`. */
  readonly loop: string | undefined;
  /** For a participant: it has several instances. */
  readonly multiple: boolean;
  readonly expanded: boolean;
  /** For a participant's band on an activity, `top_initiating` and the like. */
  readonly band: string | undefined;
}

export interface LayoutEdge extends Drawn {
  readonly points: readonly Point[];
}

/** One drawing, with its shapes from back to front. */
export interface Layout {
  readonly diagram: string;
  readonly shapes: readonly LayoutShape[];
  readonly edges: readonly LayoutEdge[];
}
