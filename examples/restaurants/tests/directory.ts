import path from 'node:path';
import type { Run } from 'choreo-rehearsal';
import { call } from '../../common/tests/call';
import type { Restaurant } from '../services/lib/restaurant';

export const DESCRIPTOR = path.join(__dirname, '..', 'restaurants.yaml');

export async function create(run: Run, body: Restaurant): Promise<string> {
  return (await call<{ id: string }>(run, 'command', 'createRestaurant', { body })).id;
}

export function search(
  run: Run,
  query: { zip?: string; day?: number; hour?: number },
): Promise<(Restaurant & { id: string })[]> {
  return call(run, 'view', 'findRestaurants', { query });
}
