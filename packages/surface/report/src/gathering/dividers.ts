import { Recording, type Message } from '@rehearsal/core';
import type { Observation } from '../observation';
import type { DividerView } from '../report-data';
import type { Passage } from './merge-sightings';

/** The messages of one run. */
export interface Section {
  readonly title: string;
}

/** A section starts where a run is announced, or where a trace that had messages in the last one is reset. */
export function sectionsOf(observations: readonly Observation[]): Map<Message, Section | undefined> {
  const sections = new Map<Message, Section | undefined>();
  const lastOfTrace = new Map<unknown, Message>();
  let section: Section | undefined;
  for (const observation of observations) {
    if (observation.kind === 'run') section = { title: observation.title };
    if (observation.kind !== 'message') continue;
    const { message } = observation;
    const trace = Recording.of(message).vocabulary ?? message.recording;
    const last = lastOfTrace.get(trace);
    if (last && last.recording !== message.recording && sections.get(last) === section)
      section = { title: 'After a reset' };
    lastOfTrace.set(trace, message);
    sections.set(message, section);
  }
  return sections;
}

function gap(before: number, count: number): DividerView[] {
  const text = count === 1 ? '1 message is left out' : `${count.toLocaleString('en')} messages are left out`;
  return count > 0 ? [{ kind: 'gap', before, text }] : [];
}

/** @param shown Some of the passages, in their order. */
export function dividersOf(
  passages: readonly Passage[],
  shown: readonly Passage[],
  sections: ReadonlyMap<Message, Section | undefined>,
): DividerView[] {
  const dividers: DividerView[] = [];
  let [before, skipped] = [0, 0];
  let current: Section | undefined;
  for (const passage of passages) {
    if (passage !== shown[before]) {
      skipped++;
      continue;
    }
    const section = sections.get(passage.message);
    dividers.push(...gap(before, skipped));
    if (section && section !== current) dividers.push({ kind: 'run', before, text: section.title });
    [current, skipped] = [section, 0];
    before++;
  }
  return [...dividers, ...gap(before, skipped)];
}
