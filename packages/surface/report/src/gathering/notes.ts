import type { ServiceNoted } from '@rehearsal/choreography';
import { redactOutput, type Redactor } from '@rehearsal/core';
import { plural } from '@rehearsal/support';
import type { NoteView } from '../report-data';
import { withinLimit } from './within-limit';

const MOST_LINES = 10_000;

/** The limit is for each service, so that a talkative one does not push out the others. */
function withinOwnLimit(notes: readonly NoteView[]): NoteView[] {
  const kept = withinLimit(notes, MOST_LINES, ({ kind }) => kind === 'life');
  const firstLost = notes.find((note, place) => note !== kept[place]);
  if (firstLost === undefined) return kept;
  const text = `[${plural(notes.length - kept.length, 'line')} left out]`;
  return kept.toSpliced(notes.indexOf(firstLost), 0, { ...firstLost, text });
}

/** What the services printed and what happened to them, in the order of time. */
export function notesOf(noted: readonly ServiceNoted[], redactor: Redactor): NoteView[] {
  const byService = new Map<string, NoteView[]>();
  const lines = noted.map(({ entry, roles }) => ({ ...entry, roles }));
  for (const { isOutput, ...line } of redactOutput(lines, redactor)) {
    const notes = byService.get(line.service) ?? [];
    byService.set(line.service, notes);
    notes.push({ ...line, kind: isOutput ? 'output' : 'life' });
  }
  return [...byService.values()].flatMap(withinOwnLimit).sort((one, other) => one.time - other.time);
}
