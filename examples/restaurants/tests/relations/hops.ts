import type { Trace } from 'choreo-rehearsal';
import { assertSame, bodyOf, carried, eventOf, ofEachTrace } from '../../../common/tests/carried';
import type { Restaurant } from '../../services/lib/restaurant';

/** A search with no filter shows what the latest events said, and any other shows part of that. */
function viewFollowsEvents(trace: Trace): void {
  const events = trace.filter({ kind: 'event' }).messages.map(eventOf<Restaurant | undefined>);
  const latest = new Map(events.map(({ correlationId: id, data }) => [id, data && { id, ...data }]));
  for (const reply of trace.filter({ from: 'view', status: 200 })) {
    const found = bodyOf<{ id: string }[]>(reply);
    for (const restaurant of found) assertSame(restaurant, latest.get(restaurant.id));
    const isUnfiltered = Object.keys(reply.answers?.query ?? {}).length === 0;
    if (isUnfiltered) assertSame(found.length, [...latest.values()].filter(Boolean).length);
  }
}

const EVENTS: Record<string, string> = {
  createRestaurant: 'RestaurantCreated',
  updateRestaurant: 'RestaurantUpdated',
  deleteRestaurant: 'RestaurantDeleted',
};

/** What must hold between the messages of any execution. None of it knows what a filter should find. */
export const HOPS = [
  carried(
    [
      { from: 'command', status: (status) => status < 300 },
      (reply) => [
        EVENTS[reply.operation ?? ''],
        reply.answers?.path.id ?? bodyOf(reply).id,
        bodyOf(reply.answers),
      ],
    ],
    [{ kind: 'event' }, (event) => [event.operation, eventOf(event).correlationId, eventOf(event).data]],
  ),
  ofEachTrace(viewFollowsEvents),
];
