import {
  BLACK,
  drawCircle,
  svgDocument,
  textPicture,
  wrap,
  type Picture,
  type Spot,
} from '@rehearsal/drawing';
import { UsageError } from '@rehearsal/support';
import { growingParameters } from '../analysis/growing-parameters';
import { limitFor } from '../analysis/judge-step';
import { fitScalabilityLaw, throughputPoints } from '../analysis/scalability-law';
import type { ResultData, ScalabilityStep } from '../result-data';
import { drawChart, drawPath, linearAxis, valueAxis } from './chart';
import { percent, statisticName } from './figures';
import { describeLaw } from './table';

/** Told apart with any kind of colour blindness. */
const COLOURS = ['#0072b2', '#c84f00', '#007f5c', '#a8548b', '#555555'];
const DASHED = 'stroke-dasharray="6 4"';
const BOLD = 'stroke-width="1.8"';
const CAPTION_WIDTH = 84;
const CURVE_POINTS = 40;
/** The law is drawn up to this many times the largest node count. */
const REACH = 1.5;

function colourOf(index: number): string {
  return COLOURS[index % COLOURS.length] ?? BLACK;
}

function caption(text: string, colour = BLACK): Picture {
  return textPicture(wrap(text, CAPTION_WIDTH), colour);
}

function quantityOf({ criteria }: ResultData): string {
  return statisticName(criteria) + (criteria.measure.unit && ` in ${criteria.measure.unit}`);
}

function drawStep(step: ScalabilityStep, at: (value: number) => Spot, colour: string): string {
  const { value, confidenceInterval, standing } = step;
  const ends = [confidenceInterval.low, confidenceInterval.high];
  const caps = ends.filter(Number.isFinite).map(at);
  const { x, y } = at(Number.isNaN(value) ? Infinity : value);
  const cross = [-5, 5].map((slant) =>
    drawPath(
      [
        { x: x - 5, y: y - slant },
        { x: x + 5, y: y + slant },
      ],
      colour,
      'stroke-width="2.5"',
    ),
  );
  return [
    Number.isNaN(value) ? '' : drawPath(ends.map(at), colour, 'class="error-bar"'),
    ...caps.map((cap) =>
      drawPath(
        [
          { x: x - 4, y: cap.y },
          { x: x + 4, y: cap.y },
        ],
        colour,
      ),
    ),
    standing === 'worse'
      ? cross.join('')
      : drawCircle({ x, y }, 4, colour, standing === 'unclear' ? '#ffffff' : colour),
  ].join('');
}

function stepsChart(results: readonly ResultData[], main: ResultData): Picture {
  const places = results.map(({ steps }) => growingParameters(steps)[0] ?? 0);
  const across = (index: number, { parameters, number }: ScalabilityStep): number => {
    const value = parameters[places[index] ?? 0];
    return typeof value === 'number' ? value : number;
  };
  const names = results.map(({ parameterNames }, index) => parameterNames[places[index] ?? 0]);
  const limits = results.map(({ steps, criteria }) => limitFor(steps[0]?.value ?? NaN, criteria));
  const all = results.flatMap(({ steps }) => steps);
  const xs = results.flatMap(({ steps }, index) => steps.map((step) => across(index, step)));
  const frame = {
    x: linearAxis(xs, xs.every(Number.isInteger) ? 1 : 0),
    y: valueAxis(
      all.map(({ value }) => value),
      [...limits, ...all.flatMap(({ confidenceInterval: { low, high } }) => [low, high])],
    ),
    xTitle: [...new Set(names)].join(', '),
    yTitle: quantityOf(main),
  };
  return drawChart(frame, (at) =>
    results.flatMap(({ steps }, index) => {
      const [colour, limit = NaN] = [colourOf(index), limits[index]];
      // Side by side, so that the bars of one result do not hide another's.
      const shift = (index - (results.length - 1) / 2) * 6;
      const spot = (step: ScalabilityStep, value: number): Spot => {
        const { x, y } = at(across(index, step), value);
        return { x: x + shift, y };
      };
      const measured = steps.filter(({ value }) => !Number.isNaN(value));
      return [
        Number.isNaN(limit) ? '' : drawPath([at(-Infinity, limit), at(Infinity, limit)], colour, DASHED),
        drawPath(
          measured.map((step) => spot(step, step.value)),
          colour,
          BOLD,
        ),
        ...steps.map((step) => drawStep(step, (value) => spot(step, value), colour)),
      ];
    }),
  );
}

function lawCharts(results: readonly ResultData[]): Picture[] {
  const fits = results.flatMap((result, index) => {
    const [law, points] = [fitScalabilityLaw(result), throughputPoints(result)];
    if (!law || law.unsaturatedSteps.length > 0) return [];
    const counts = points.map(({ nodes }) => nodes);
    const [least, most] = [Math.min(...counts), Math.max(...counts)];
    const curve = (from: number, to: number): typeof points =>
      Array.from({ length: CURVE_POINTS + 1 }, (_, part) =>
        law.predict(from + ((to - from) * part) / CURVE_POINTS),
      );
    return [
      { law, points, fitted: curve(least, most), beyond: curve(most, most * REACH), colour: colourOf(index) },
    ];
  });
  if (fits.length === 0) return [];
  const all = fits.flatMap(({ points, fitted, beyond }) => [...points, ...fitted, ...beyond]);
  const frame = {
    x: linearAxis(
      all.map(({ nodes }) => nodes),
      1,
    ),
    y: linearAxis(all.map(({ throughput }) => throughput)),
    xTitle: 'nodes',
    yTitle: 'throughput, with the fitted law; the dashed part is an extrapolation',
  };
  const chart = drawChart(frame, (at) =>
    fits.flatMap(({ points, fitted, beyond, colour }) => {
      const spots = (some: typeof points): Spot[] =>
        some.map(({ nodes, throughput }) => at(nodes, throughput));
      return [
        drawPath(spots(fitted), colour, BOLD),
        drawPath(spots(beyond), colour, `${BOLD} ${DASHED}`),
        ...spots(points).map((spot) => drawCircle(spot, 4, colour)),
      ];
    }),
  );
  return [chart, ...fits.map(({ law, colour }) => caption(describeLaw(law), colour))];
}

export function plotResults(main: ResultData, others: readonly ResultData[]): string {
  const stranger = others.find((other) => quantityOf(other) !== quantityOf(main));
  if (stranger) {
    throw new UsageError(
      `"${stranger.name}" shows ${quantityOf(stranger)}, so it cannot be laid over "${main.name}", which shows ${quantityOf(main)}.`,
    );
  }
  const results = [main, ...others];
  const levels = [...new Set(results.map(({ criteria }) => percent(criteria.confidence)))].join(' and ');
  return svgDocument(results.map(({ name }) => name).join(' against '), [
    stepsChart(results, main),
    caption(
      `Bars are ${levels} confidence intervals, and a dashed line is the tolerance. A cross is a worse step, and a ring an unclear one.`,
    ),
    ...results.map(({ name, verdict, reason }, index) =>
      caption(`${name}: ${verdict}. ${reason}`, colourOf(index)),
    ),
    ...lawCharts(results),
  ]);
}
