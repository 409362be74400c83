import {
  BLACK,
  drawText,
  GREY,
  LINE_HEIGHT,
  round,
  widthOf,
  type Picture,
  type Spot,
} from '@rehearsal/drawing';
import { parameterText } from './figures';

const WIDTH = 560;
const HEIGHT = 260;
const TOP = 2 * LINE_HEIGHT;
const GRID = '#e3e3e3';
/** Values that are further apart than this get a logarithmic axis. */
const WIDEST_LINEAR_RATIO = 30;

export interface Axis {
  readonly ticks: readonly number[];
  readonly isLogarithmic: boolean;
  /** From 0 to 1. What is off the axis lands on its end. */
  place(value: number): number;
}

function clamped(low: number, high: number, value: number): number {
  return Math.max(0, Math.min(1, (value - low) / (high - low)));
}

/** An axis that holds zero and the values, with round ticks. */
export function linearAxis(values: readonly number[], smallestGap = 0): Axis {
  const known = values.filter(Number.isFinite);
  const [least, most] = [Math.min(0, ...known), Math.max(0, ...known)];
  const rough = Math.max(smallestGap, (most - least || 1) / 8);
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10) * power;
  const [first, last] = [Math.floor(least / gap), Math.floor(most / gap) + 1];
  return {
    ticks: Array.from({ length: last - first + 1 }, (_, index) => (first + index) * gap),
    isLogarithmic: false,
    place: (value) => clamped(first * gap, last * gap, value),
  };
}

/** Logarithmic if the `main` values need it. It holds the `others` too, unless they are far off. */
export function valueAxis(main: readonly number[], others: readonly number[]): Axis {
  const known = main.filter(Number.isFinite);
  const [least, most] = [Math.min(...known), Math.max(...known)];
  const reach = Math.max(Math.abs(least), Math.abs(most));
  const all = [...known, ...others.filter((value) => Math.abs(value) <= 3 * reach)];
  if (!(least > 0 && most / least > WIDEST_LINEAR_RATIO)) return linearAxis(all);
  const [first, last] = [Math.floor(Math.log10(least)), Math.ceil(Math.log10(Math.max(...all)))];
  return {
    ticks: Array.from({ length: last - first + 1 }, (_, index) => 10 ** (first + index)),
    isLogarithmic: true,
    place: (value) => (value > 0 ? clamped(first, last, Math.log10(value)) : 0),
  };
}

export function drawPath(spots: readonly Spot[], colour: string, style = ''): string {
  const points = spots.map(({ x, y }) => `${round(x)},${round(y)}`).join(' ');
  return `<polyline points="${points}" fill="none" stroke="${colour}" ${style}/>`;
}

export interface ChartFrame {
  readonly x: Axis;
  readonly y: Axis;
  readonly xTitle: string;
  readonly yTitle: string;
}

/** Axes and a grid, with what `draw` puts on them. */
export function drawChart(
  { x, y, xTitle, yTitle }: ChartFrame,
  draw: (at: (x: number, y: number) => Spot) => string[],
): Picture {
  const left = widthOf(y.ticks.map(parameterText)) + 10;
  const bottom = TOP + HEIGHT;
  const at = (across: number, up: number): Spot => ({
    x: left + x.place(across) * WIDTH,
    y: bottom - y.place(up) * HEIGHT,
  });
  const content = [
    drawText([yTitle + (y.isLogarithmic ? ', on a logarithmic scale' : '')], { x: 0, y: 0 }, BLACK, ''),
    ...y.ticks.flatMap((tick) => [
      drawPath([at(-Infinity, tick), at(Infinity, tick)], GRID),
      drawText([parameterText(tick)], { x: left - 6, y: at(0, tick).y - 7 }, BLACK, 'text-anchor="end"'),
    ]),
    ...x.ticks.map((tick) => drawText([parameterText(tick)], { x: at(tick, 0).x, y: bottom + 4 }, BLACK)),
    drawPath([at(-Infinity, Infinity), at(-Infinity, -Infinity), at(Infinity, -Infinity)], GREY),
    drawText([xTitle], { x: left + WIDTH / 2, y: bottom + LINE_HEIGHT + 8 }, BLACK),
    ...draw(at),
  ];
  return { content: content.join('\n'), width: left + WIDTH + 20, height: bottom + 2 * LINE_HEIGHT + 8 };
}
