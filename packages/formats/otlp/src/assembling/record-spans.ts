import type { Message, Recording, SpanCoverage } from '@rehearsal/core';
import type { Span } from '../span';
import { Cast } from './cast';
import type { CastSettings } from './cast-settings';
import { findCalls, type Call } from './find-calls';
import { findEvents } from './find-events';
import { findGaps } from './find-gaps';
import { SpanForest } from './span-forest';
import { Timeline } from './timeline';
import { eventRecord, replyRecord, requestRecord } from './to-records';

/**
 * Adds the messages that the spans tell of. They may come in any order, and more than once.
 * @param heardBefore The roles that are known to send spans, though none of these may be theirs.
 */
export function recordSpans(
  spans: Iterable<Span>,
  recording: Recording,
  settings: CastSettings,
  heardBefore: Iterable<string> = [],
): SpanCoverage {
  const forest = new SpanForest(spans);
  const calls = findCalls(forest);
  const earlier = new Map<string | undefined, Message>();
  const scene = {
    cast: new Cast(forest, calls.values(), settings),
    timeline: new Timeline(forest, calls, findEvents(forest)),
    earlier,
  };
  for (const role of heardBefore) scene.cast.heard.add(role);
  const requests = new Map<Call, Message>();
  for (const moment of scene.timeline.moments) {
    if (moment.kind === 'reply') {
      recording.add(replyRecord(moment.call, moment, requests.get(moment.call) as Message));
      requests.delete(moment.call);
      continue;
    }
    const message = recording.add(
      moment.kind === 'event'
        ? eventRecord(moment.event, moment, scene)
        : requestRecord(moment.call, moment, scene.cast),
    );
    if (moment.kind === 'request') requests.set(moment.call, message);
    earlier.set(message.span, message);
  }
  return { heard: [...scene.cast.heard], gaps: findGaps(forest, calls, scene) };
}
