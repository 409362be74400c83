import type { Message, Redactor } from '@rehearsal/core';
import type { NoteView, SequenceView } from '../report-data';
import { passageView } from '../views/message-view';
import { guessBlame, type Blame, type Marked } from './blame';
import { dividersOf, type Section } from './dividers';
import { asPassage, identityOf, sightingOf, type Passage } from './merge-sightings';
import { numbersOf } from './numbers';
import { withinLimit } from './within-limit';

const MOST_CHECKED_TRACES = 5;
const STRONGEST_FIRST = ['failed', 'suspect', 'matched'];

export interface SequenceSources {
  readonly passages: readonly Passage[];
  readonly sections: ReadonlyMap<Message, Section | undefined>;
  readonly notes: readonly NoteView[];
  /** Of two that mark a message alike, the first gives the reason. */
  readonly blames: readonly Blame[];
  /** Whether to look for a message that went wrong, should no failure point to one. */
  readonly mayGuess: boolean;
  readonly limit: number;
  readonly redactor: Redactor;
}

/** What a check says of a run's mock is shown among the run's messages, whose numbers it quotes. */
function inOriginals({ check, messages, marks }: Blame): Blame {
  return {
    check,
    messages: messages.some((one) => one.original !== one) ? messages.map((one) => one.original) : messages,
    marks: marks.map(([message, mark]) => [message.original, mark]),
  };
}

function isFailed([, { level }]: Marked): boolean {
  return level === 'failed';
}

function toSequence(
  title: string,
  passages: readonly Passage[],
  marked: readonly Marked[],
  { limit, redactor, sections }: SequenceSources,
): SequenceView {
  const strengthOf = ([, { level }]: Marked): number => STRONGEST_FIRST.indexOf(level);
  const ranked = marked.toSorted((one, other) => strengthOf(one) - strengthOf(other));
  const passageOf = new Map(passages.flatMap((passage) => passage.sightings.map((one) => [one, passage])));
  const marks = new Map<Passage | undefined, Marked>();
  for (const one of ranked) if (!marks.has(passageOf.get(one[0]))) marks.set(passageOf.get(one[0]), one);

  const shown = withinLimit(passages, limit, (passage) => marks.has(passage));
  const failedAt = (passage: Passage): Message | undefined => {
    const [sighting, mark] = marks.get(passage) ?? [];
    return mark?.level === 'failed' ? sighting : undefined;
  };
  const numbers = numbersOf(passages, failedAt, ranked.find(isFailed)?.[0]);
  const messages = shown.map((passage) => {
    const [view, mark] = [passageView(passage, redactor, numbers), marks.get(passage)?.[1]];
    if (mark === undefined) return view;
    const [reason, finding] = [redactor.text(mark.reason), mark.finding && redactor.text(mark.finding)];
    return { ...view, mark: { ...mark, reason, finding } };
  });
  const dividers = dividersOf(passages, shown, sections).map((one) => ({
    ...one,
    text: redactor.text(one.text),
  }));
  return { title, messages, dividers, notes: [], leftOut: passages.length - messages.length };
}

/** What the test sent and received, and each other trace that failed a check: a stored one, or one from a hook. */
export function sequencesOf(sources: SequenceSources): SequenceView[] {
  const { passages, notes, blames, mayGuess, limit } = sources;
  const sightings = passages.flatMap((passage) => passage.sightings);
  const byIdentity = new Map(sightings.map((one) => [identityOf(one), one]));
  const ownMarks: Marked[] = [];
  const others = new Map<readonly Message[], Blame>();
  for (const blame of blames.map(inOriginals)) {
    if (blame.messages.every((message) => byIdentity.has(identityOf(message)))) {
      for (const [message, mark] of blame.marks) {
        const sighting = byIdentity.get(identityOf(message)) ?? sightingOf(message, sightings);
        if (sighting) ownMarks.push([sighting, mark]);
      }
    } else {
      const earlier = others.get(blame.messages);
      others.set(blame.messages, {
        ...(earlier ?? blame),
        marks: [...(earlier?.marks ?? []), ...blame.marks],
      });
    }
  }
  const elsewhere = [...others.values()].slice(0, MOST_CHECKED_TRACES);
  const isExplained = [ownMarks, ...elsewhere.map(({ marks }) => marks)].some((marks) =>
    marks.some(isFailed),
  );
  if (mayGuess && !isExplained) ownMarks.push(...guessBlame(passages, limit));

  const own = { ...toSequence('Messages', passages, ownMarks, sources), notes };
  const checked = elsewhere.map(({ check, messages, marks }, place) => {
    const namesakes = elsewhere.slice(0, place).filter((other) => other.check === check).length;
    const title = `Checked by ${check}${namesakes > 0 ? ` (${namesakes + 1})` : ''}`;
    return toSequence(title, messages.map(asPassage), marks, { ...sources, sections: new Map() });
  });
  return [...(passages.length + notes.length > 0 ? [own] : []), ...checked];
}
