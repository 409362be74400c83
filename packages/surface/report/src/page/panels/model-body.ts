import type { Layout } from '@rehearsal/conformance';
import type { DeviationView, ModelView } from '../../report-data';
import { button, count, html } from '../dom';
import { drawBpmn } from './draw-bpmn';
import { explanation, type FindingBody, type MessageCard } from './findings-panel';
import { atFirstSight, centreIn } from './first-sight';

const LEGEND = {
  reached: 'Reached',
  missed: 'Not reached',
  deviating: 'Deviation',
  expected: 'Expected next',
};
/** In percent of the window's, just under the style sheet's limit. */
const FRAME_HEIGHT = 61;
const READABLE_SCALE = 0.8;

export type Standing = keyof typeof LEGEND;

function standingsIn(model: ModelView): (id: string) => Standing | undefined {
  const standings = new Map<string, Standing>(model.parts.map(({ id }) => [id, 'missed']));
  for (const standing of ['reached', 'expected', 'deviating'] as const)
    for (const id of model[standing]) standings.set(id, standing);
  return (id) => standings.get(id);
}

interface Drawing {
  readonly element: HTMLElement;
  readonly goTo: (deviation: DeviationView) => void;
}

function zoomable(drawing: Layout, model: ModelView): Drawing {
  const { element, width, height } = drawBpmn(drawing, standingsIn(model));
  const frame = html(
    'div',
    { class: 'canvas', tabindex: 0, role: 'group', 'aria-label': drawing.diagram },
    element,
  );
  let focus = element.querySelector('.deviating') ?? element.querySelector('.expected');
  const setWidth = (pixels: number | undefined): void => {
    element.style.width =
      pixels === undefined ? `min(100%, ${width}px, ${(FRAME_HEIGHT * width) / height}vh)` : `${pixels}px`;
    centreIn(frame, focus);
  };
  const zoom = (factor: number) => () => setWidth(element.getBoundingClientRect().width * factor);
  const goTo = ({ deviating, expected }: DeviationView): void => {
    const groups = [...element.querySelectorAll<SVGElement>('[data-element]')];
    const among = (ids: readonly string[]): SVGElement | undefined =>
      groups.find(({ dataset }) => ids.includes(dataset.element ?? ''));
    focus = among(deviating) ?? among(expected) ?? focus;
    centreIn(frame, focus);
  };
  // A deviation is shown close up.
  atFirstSight(frame, () => {
    setWidth(focus ? width * READABLE_SCALE : undefined);
    if (model.deviations[0]) goTo(model.deviations[0]);
  });
  const shown = Object.entries(LEGEND).filter(([standing]) => element.querySelector(`.${standing}`));
  const toolbar = html(
    'div',
    'toolbar',
    html('span', 'legend', ...shown.map(([standing, name]) => html('span', standing, name))),
    button({ 'aria-label': 'Zoom out' }, zoom(1 / 1.4), '−'),
    button({ 'aria-label': 'Zoom in' }, zoom(1.4), '+'),
    button({}, () => setWidth(undefined), 'Fit'),
  );
  return { element: html('div', `model ${model.status}`, toolbar, frame), goTo };
}

function coverageOf({ parts, reached, drawings }: ModelView): HTMLElement {
  const missed = parts.filter(({ id }) => !reached.includes(id));
  const share = (kind: string): string => {
    const [total = 0, left = 0] = [parts, missed].map(
      (all) => all.filter((part) => part.kind === kind).length,
    );
    return `${total - left} of ${total}`;
  };
  const summary = `Reached ${share('task')} tasks and ${share('branch')} branches`;
  if (missed.length === 0) return html('p', {}, summary);
  const list = html(
    'ul',
    {},
    ...missed.map(({ kind, name }) => html('li', {}, `Not reached: ${kind} ${name}`)),
  );
  return html(
    'details',
    { open: drawings.length === 0 ? '' : undefined },
    html('summary', {}, summary),
    list,
  );
}

/** Each conversation's deviation. Choosing one brings its place in the drawings into view. */
function deviationList(model: ModelView, drawings: readonly Drawing[], card: MessageCard): HTMLElement {
  const { deviations, deviationCount } = model;
  const items = deviations.map((deviation) => {
    const { message, allowed } = deviation;
    const opener = card(message, 'deviation');
    opener.addEventListener('click', () => drawings.forEach(({ goTo }) => goTo(deviation)));
    const instead = html('p', 'prose', allowed.join('\n') || 'No further message');
    const summary = html('summary', {}, `Allowed instead, in conversation ${message.conversation}`);
    return html(
      'li',
      {},
      opener,
      html('details', { open: deviationCount === 1 ? '' : undefined }, summary, instead),
    );
  });
  const more = deviationCount - deviations.length;
  return html(
    'div',
    {},
    deviationCount > 1 &&
      html('h4', {}, count(deviationCount, 'deviation'), more > 0 && `, ${more} left out`),
    html('ul', { class: 'deviations', 'aria-label': 'Deviations' }, ...items),
  );
}

export const modelBody: FindingBody<ModelView> = (model, card) => {
  const drawings = model.drawings.map((drawing) => zoomable(drawing, model));
  return [
    model.deviations.length > 0 && deviationList(model, drawings, card),
    ...drawings.map(({ element }) => element),
    drawings.length === 0 && html('p', 'muted', 'The file has no layout, so the model is not drawn.'),
    coverageOf(model),
    model.isCoverage ? html('p', 'muted', model.text) : explanation(model),
  ];
};
