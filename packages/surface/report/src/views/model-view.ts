import path from 'node:path';
import {
  describeExpected,
  type Deviation,
  type ExpectedMessage,
  type Model,
  type ModelChecked,
} from '@rehearsal/conformance';
import type { Redactor } from '@rehearsal/core';
import type { DeviationView, ModelView } from '../report-data';
import { messageView } from './message-view';
import { statusOf } from './status-of';

export const MOST_DEVIATIONS = 1000;

export function nameOf({ file }: Model): string {
  return path.relative('.', file);
}

function elementsOf(messages: readonly ExpectedMessage[]): string[] {
  return [...new Set(messages.map(({ interaction }) => interaction.id))];
}

function deviationView({ message, drawnAs, allowed }: Deviation, redactor: Redactor): DeviationView {
  return {
    message: messageView(message, redactor),
    deviating: elementsOf(drawnAs),
    expected: elementsOf(allowed),
    allowed: [...new Set(allowed.map(describeExpected))],
  };
}

/** For each model, the elements that all its checks reached. */
export function reachedBy(checks: readonly ModelChecked[]): Map<Model, Set<string>> {
  const reached = new Map<Model, Set<string>>();
  for (const { model, result } of checks)
    reached.set(model, new Set([...(reached.get(model) ?? []), ...result.coverage.elements]));
  return reached;
}

export function modelView(
  { model, result, text }: ModelChecked,
  isBlamed: boolean,
  reached: Iterable<string>,
  redactor: Redactor,
): ModelView {
  const { coverage, conversations } = result;
  const deviations = conversations
    .flatMap(({ deviation }) => deviation ?? [])
    .sort((one, other) => one.message.id - other.message.id);
  const owed = conversations.flatMap((one) => (one.verdict === 'incomplete' ? one.owed : []));
  return {
    name: nameOf(model),
    verdict: conversations.length > 0 ? result.verdict : 'not exercised',
    status: statusOf(result.passed, isBlamed),
    text: redactor.text(text),
    drawings: model.layout(),
    parts: [
      ...coverage.tasks.map(({ id, name }) => ({ id, name, kind: 'task' as const })),
      ...coverage.branches.map(({ id, name }) => ({ id, name, kind: 'branch' as const })),
    ],
    reached: [...reached],
    deviating: elementsOf(deviations.flatMap(({ drawnAs }) => drawnAs)),
    expected: elementsOf([...deviations.flatMap(({ allowed }) => allowed), ...owed, ...result.owed]),
    deviations: deviations.slice(0, MOST_DEVIATIONS).map((one) => deviationView(one, redactor)),
    deviationCount: deviations.length,
  };
}
