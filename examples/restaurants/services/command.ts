import {
  EventService,
  NOT_FOUND,
  type Environment,
  type Request,
  type Started,
} from '../../common/event-service';
import type { Restaurant } from './lib/restaurant';

export function start(env: Environment): Promise<Started> {
  const service = new EventService('command', __dirname, env);
  /** Whether each restaurant that was ever created still exists. */
  const exists = new Map<string, boolean>();

  service.serve('createRestaurant', ({ body: data }: Request<Restaurant>) => {
    const id = `restaurant-${exists.size + 1}`;
    exists.set(id, true);
    return { status: 201, body: { id }, event: { type: 'RestaurantCreated', correlationId: id, data } };
  });

  service.serve('updateRestaurant', ({ params: { id }, body: data }) => {
    if (!exists.get(id)) return NOT_FOUND;
    return { status: 204, event: { type: 'RestaurantUpdated', correlationId: id, data } };
  });

  service.serve('deleteRestaurant', ({ params: { id } }) => {
    if (!exists.get(id)) return NOT_FOUND;
    exists.set(id, false);
    return { status: 204, event: { type: 'RestaurantDeleted', correlationId: id } };
  });

  return service.start(exists);
}
