import { EventService, type Environment, type Request, type Started } from '../../common/event-service';
import type { OpeningHours, Restaurant } from './lib/restaurant';

interface Filters {
  readonly zip?: string;
  readonly day?: number;
  readonly hour?: number;
}

function covers(hours: OpeningHours, { day, hour }: Filters): boolean {
  if (day !== undefined && hours.day !== day) return false;
  return hour === undefined || (hours.open <= hour && hour < hours.close);
}

function fits({ zipCodes, openingHours }: Restaurant, filters: Filters): boolean {
  if (filters.zip !== undefined && !zipCodes.includes(filters.zip)) return false;
  if (filters.day === undefined && filters.hour === undefined) return true;
  return openingHours.some((hours) => covers(hours, filters));
}

export function start(env: Environment): Promise<Started> {
  const service = new EventService('view', __dirname, env);
  const restaurants = new Map<string, Restaurant>();

  service.on<Restaurant>(
    'RestaurantCreated',
    ({ correlationId, data }) => void restaurants.set(correlationId, data),
  );
  service.on<Restaurant>('RestaurantUpdated', ({ correlationId, data }) => {
    if (restaurants.has(correlationId)) restaurants.set(correlationId, data);
  });
  service.on('RestaurantDeleted', ({ correlationId }) => void restaurants.delete(correlationId));

  service.serve('findRestaurants', ({ query }: Request<unknown, Filters>) => {
    const all = [...restaurants].map(([id, restaurant]) => ({ id, ...restaurant }));
    return { status: 200, body: all.filter((restaurant) => fits(restaurant, query)) };
  });

  return service.start(restaurants);
}
