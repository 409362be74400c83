import type { Layout } from '@rehearsal/conformance';
import type { ModelView } from '../../report-data';
import { button, html } from '../dom';
import { drawBpmn } from './draw-bpmn';
import { explanation, type FindingBody } from './findings-panel';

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

function zoomable(drawing: Layout, model: ModelView): HTMLElement {
  const { element, width, height } = drawBpmn(drawing, standingsIn(model));
  const frame = html(
    'div',
    { class: 'canvas', tabindex: 0, role: 'group', 'aria-label': drawing.diagram },
    element,
  );
  const focus = element.querySelector('.deviating') ?? element.querySelector('.expected');
  const setWidth = (pixels: number | undefined): void => {
    element.style.width =
      pixels === undefined ? `min(100%, ${width}px, ${(FRAME_HEIGHT * width) / height}vh)` : `${pixels}px`;
    const [box, room] = [focus?.getBoundingClientRect(), frame.getBoundingClientRect()];
    if (box)
      frame.scrollBy(
        box.x + box.width / 2 - room.x - room.width / 2,
        box.y + box.height / 2 - room.y - room.height / 2,
      );
  };
  const zoom = (factor: number) => () => setWidth(element.getBoundingClientRect().width * factor);
  // A deviation is shown close up. The frame has no size until it is on the page.
  const firstSight = new ResizeObserver(() => {
    if (frame.clientWidth === 0) return;
    firstSight.disconnect();
    requestAnimationFrame(() => setWidth(focus ? width * READABLE_SCALE : undefined));
  });
  firstSight.observe(frame);
  const shown = Object.entries(LEGEND).filter(([standing]) => element.querySelector(`.${standing}`));
  const toolbar = html(
    'div',
    'toolbar',
    html('span', 'legend', ...shown.map(([standing, name]) => html('span', standing, name))),
    button({ 'aria-label': 'Zoom out' }, zoom(1 / 1.4), '−'),
    button({ 'aria-label': 'Zoom in' }, zoom(1.4), '+'),
    button({}, () => setWidth(undefined), 'Fit'),
  );
  return html('div', {}, toolbar, frame);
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

export const modelBody: FindingBody<ModelView> = (model, card) => [
  model.deviation && card(model.deviation, 'deviation'),
  ...model.drawings.map((drawing) => zoomable(drawing, model)),
  model.drawings.length === 0 && html('p', 'muted', 'The file has no layout, so the model is not drawn.'),
  coverageOf(model),
  model.status === 'info' ? html('p', 'muted', model.text) : explanation(model),
];
