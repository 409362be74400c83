import type { Message, Redactor } from '@rehearsal/core';
import type { Mark, NoteView, SequenceView } from '../report-data';
import { passageView } from '../views/message-view';
import { guessBlame, type Blame, type Marked } from './blame';
import { asPassage, type Passage } from './merge-sightings';
import { withinLimit } from './within-limit';

const MOST_CHECKED_TRACES = 5;

/** The same for a message and its copy in a snapshot. */
function identityOf({ id, time }: Message): string {
  return `${id} ${time}`;
}

function toSequence(
  title: string,
  passages: readonly Passage[],
  marked: readonly Marked[],
  { limit, redactor }: SequenceSources,
): SequenceView {
  const marks = new Map<string, Mark>();
  for (const [message, mark] of marked)
    if (marks.get(identityOf(message))?.level !== 'failed') marks.set(identityOf(message), mark);
  const markedSighting = ({ sightings }: Passage): Message | undefined =>
    sightings.find((one) => marks.has(identityOf(one)));
  const messages = withinLimit(passages, limit, (passage) => markedSighting(passage) !== undefined).map(
    (passage) => {
      const sighting = markedSighting(passage);
      const view = passageView(passage, redactor);
      // The failure's text has the number from the trace that it checked.
      const mark = sighting && marks.get(identityOf(sighting));
      return mark
        ? {
            ...view,
            id: sighting.id,
            number: String(sighting.id),
            mark: { ...mark, reason: redactor.text(mark.reason) },
          }
        : view;
    },
  );
  return { title, messages, dividers: [], notes: [], leftOut: passages.length - messages.length };
}

export interface SequenceSources {
  readonly passages: readonly Passage[];
  readonly notes: readonly NoteView[];
  readonly blames: readonly Blame[];
  readonly failures: readonly string[];
  /** The messages that the failures speak of. */
  readonly cited: readonly Message[];
  readonly limit: number;
  readonly redactor: Redactor;
}

/** What the test sent and received, and each other trace that failed a check: a stored one, or one from a hook. */
export function sequencesOf(sources: SequenceSources): SequenceView[] {
  const { passages, notes, blames, failures, cited, limit } = sources;
  const seen = new Set(blames.length === 0 ? [] : passages.flatMap((one) => one.sightings.map(identityOf)));
  const ownMarks: Marked[] = [];
  const others = new Map<readonly Message[], Blame>();
  for (const blame of blames) {
    const marks = [...(others.get(blame.messages)?.marks ?? []), ...blame.marks];
    if (blame.messages.every((message) => seen.has(identityOf(message)))) ownMarks.push(...marks);
    else others.set(blame.messages, { ...blame, marks });
  }
  const isUnexplained = failures.length > 0 && blames.every(({ marks }) => marks.length === 0);
  if (isUnexplained) ownMarks.push(...guessBlame(cited, passages, limit));

  const own = { ...toSequence('Messages', passages, ownMarks, sources), notes };
  const checked = [...others.values()]
    .slice(-MOST_CHECKED_TRACES)
    .map(({ check, messages, marks }) =>
      toSequence(`Checked by ${check}`, messages.map(asPassage), marks, sources),
    );
  return [...(passages.length + notes.length > 0 ? [own] : []), ...checked];
}
