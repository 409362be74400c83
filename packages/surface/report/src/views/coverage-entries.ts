import path from 'node:path';
import { plural } from '@rehearsal/support';
import { pack } from '../gathering/to-detail';
import type { Entry, ModelView } from '../report-data';

function toEntry(views: readonly [ModelView, ...ModelView[]]): Entry {
  const [{ name, drawings, parts }] = views;
  const reached = [...new Set(views.flatMap((view) => view.reached))];
  const verdict = `${parts.filter(({ id }) => reached.includes(id)).length} of ${parts.length} reached`;
  const text = `What ${plural(views.length, 'check')} of this model reached.`;
  const model: ModelView = {
    name,
    drawings,
    parts,
    reached,
    verdict,
    text,
    status: 'info',
    deviating: [],
    expected: [],
    deviations: [],
    deviationCount: 0,
    isCoverage: true,
  };
  return {
    title: path.basename(name),
    group: 'Model coverage',
    status: 'info',
    ...pack({ models: [model] }),
  };
}

/** For each model, what all the tests together reached. */
export function coverageEntries(views: readonly ModelView[]): Entry[] {
  const byModel = new Map<string, [ModelView, ...ModelView[]]>();
  for (const view of views) {
    // One file may be loaded for different diagrams.
    const key = JSON.stringify([view.name, view.parts]);
    byModel.set(key, [view, ...(byModel.get(key) ?? [])]);
  }
  return [...byModel.values()].map(toEntry);
}
