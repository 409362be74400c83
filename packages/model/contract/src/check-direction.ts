import { suggest, UsageError } from '@rehearsal/support';
import type { Direction } from './contract';

const DIRECTIONS = ['request', 'response'];

export function checkDirection(direction: Direction): Direction {
  if (DIRECTIONS.includes(direction)) return direction;
  throw new UsageError(`There is no direction "${direction}". ${suggest(String(direction), DIRECTIONS)}`);
}
