import path from 'node:path';
import type { ExpectedMessage, Model, ModelChecked } from '@rehearsal/conformance';
import type { Redactor } from '@rehearsal/core';
import type { ModelView } from '../report-data';
import { messageView } from './message-view';

function elementsOf(messages: readonly ExpectedMessage[]): string[] {
  return [...new Set(messages.map(({ interaction }) => interaction.id))];
}

function modelView(
  { model, result }: ModelChecked,
  reached: Iterable<string>,
  redactor: Redactor,
): ModelView {
  const { coverage, deviation } = result;
  return {
    name: path.relative('.', model.file),
    verdict: result.conversations.length > 0 ? result.verdict : 'not exercised',
    status: result.passed ? 'passed' : 'failed',
    text: redactor.text(String(result)),
    drawings: model.layout(),
    parts: [
      ...coverage.tasks.map(({ id, name }) => ({ id, name, kind: 'task' as const })),
      ...coverage.branches.map(({ id, name }) => ({ id, name, kind: 'branch' as const })),
    ],
    reached: [...reached],
    deviating: elementsOf(deviation?.drawnAs ?? []),
    expected: elementsOf(deviation?.allowed ?? result.owed),
    deviation: deviation && messageView(deviation.message, redactor),
  };
}

/** For each model, its last verdict, and what all the checks reached. */
export function modelViews(checks: readonly ModelChecked[], redactor: Redactor): ModelView[] {
  const byModel = new Map<Model, { last: ModelChecked; reached: Set<string> }>();
  for (const last of checks) {
    const reached = byModel.get(last.model)?.reached ?? new Set();
    for (const element of last.result.coverage.elements) reached.add(element);
    byModel.set(last.model, { last, reached });
  }
  return [...byModel.values()].map(({ last, reached }) => modelView(last, reached, redactor));
}
