import { Redactor, storeThrough, type Message } from '@rehearsal/core';
import {
  comparedFields,
  compareMessages,
  culpritOf,
  groundsOf,
  printable,
  type Counterexample,
  type Execution,
  type RelationResult,
} from '@rehearsal/metamorphic';
import { formatValue, fromStorable, getField, isPlainObject, joinPath, splitPath } from '@rehearsal/support';
import { withinLimit } from '../gathering/within-limit';
import type { ComparedMessageView, ComparisonRow, ExecutionView, Fields, RelationView } from '../report-data';
import { messageView } from './message-view';
import { statusOf } from './status-of';
import { tintedText } from './tinted-text';

const MOST_ROWS = 500;
/** For a follow-up that did not break the relation. */
const MOST_OTHER_ROWS = 50;
const ROWS_AROUND = 3;
const MOST_FIELDS = 8;

/** The values come from the stored form, and a path ends where that hides what lies below. */
function fieldsAt(paths: readonly string[], message: Message, redactor: Redactor): Fields {
  const { status, path, query, key, body } = storeThrough(redactor, message);
  const shown = fromStorable({ status, path, query, key, body: body?.value });
  const fields = paths.slice(0, MOST_FIELDS).flatMap((whole) => {
    const steps = splitPath(whole);
    if (getField(shown, steps[0] ?? '') === undefined) return [];
    let [name, value] = ['', shown];
    for (const step of steps) {
      if (!Array.isArray(value) && !isPlainObject(value)) break;
      [name, value] = [joinPath(name, Array.isArray(value) ? Number(step) : step), getField(value, step)];
    }
    return [[redactor.text(name), value === undefined ? 'nothing' : formatValue(value, 120)] as const];
  });
  return [...new Map(fields)];
}

function rowsOf(counterexample: Counterexample, followUp: Execution, redactor: Redactor): ComparisonRow[] {
  const rows = compareMessages(counterexample, followUp);
  const culprit = culpritOf(counterexample);
  const isNamed = followUp === counterexample.followUp;
  const parting = rows.findIndex((row) => (isNamed ? row.isParting : row.standing === 'different'));
  const places = withinLimit(
    [...rows.entries()],
    isNamed ? MOST_ROWS : MOST_OTHER_ROWS,
    ([place, row]) => row.isParting || Math.abs(place - parting) <= ROWS_AROUND,
  );
  return places.map(([place, { standing, fields, isParting, ...sides }], index) => {
    const cellOf = (message: Message | undefined): ComparedMessageView | undefined =>
      message && {
        message: messageView(message, redactor),
        fields: fields.length === 0 ? [] : fieldsAt(fields, message, redactor),
        isCulprit: isNamed && message === culprit,
      };
    return {
      ...{ standing, source: cellOf(sides.source), followUp: cellOf(sides.followUp) },
      isParting: isParting || place === parting,
      leftOutBefore: place - (places[index - 1]?.[0] ?? -1) - 1,
    };
  });
}

function executionViews(counterexample: Counterexample, given: Redactor): ExecutionView[] {
  const { source, followUp, followUps } = counterexample;
  const { followUp: named, spots = [], isStateOnly } = groundsOf(counterexample);
  const all = [...new Set([source, ...followUps])];
  const redactor = all.reduce((joint, { trace }) => joint.joining(trace.redactor), given);
  const nameOf = (place: number): string => {
    if (isStateOnly) return place === 0 ? 'Before' : 'After';
    return place === 0 ? 'Source' : all.length > 2 ? `Follow-up ${place}` : 'Follow-up';
  };
  return all.map((execution, place) => {
    const textOf = (field: 'input' | 'output'): ExecutionView['input'] =>
      tintedText(
        redactor.value(printable(execution, execution[field])),
        comparedFields(counterexample, execution, field),
      );
    const isSpotted = spots.some((spot) => spot.execution === execution);
    const hasThrown = 'error' in counterexample && execution === followUp;
    return {
      ...{ name: nameOf(place), input: textOf('input'), output: textOf('output') },
      isBreaking: place > 0 && (execution === named || isSpotted || hasThrown),
      rows: place > 0 || all.length === 1 ? rowsOf(counterexample, execution, redactor) : [],
    };
  });
}

export function relationView(
  result: RelationResult,
  isBlamed: boolean,
  redactor = new Redactor(),
): RelationView {
  const { relation, verdict, message, counterexample } = result;
  return {
    ...{ name: redactor.text(relation), verdict, text: redactor.text(message) },
    status: statusOf(verdict === 'holds', isBlamed),
    reason: counterexample && redactor.text(counterexample.reason),
    executions: counterexample ? executionViews(counterexample, redactor) : [],
  };
}
