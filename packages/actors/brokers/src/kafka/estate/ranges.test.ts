import { SeededRandom } from '@rehearsal/support';
import { firstOutside, include, within, type Ranges } from './ranges';

test('ranges hold what a set would, whatever the order, and join where they meet', () => {
  const random = new SeededRandom(7);
  const [ranges, set]: [Ranges, Set<number>] = [[], new Set()];
  const offsets = Array.from({ length: 60 }, (_, offset) => offset);
  const next = (offset: number): number => (set.has(offset) ? next(offset + 1) : offset);
  for (let count = 0; count < 150; count++) {
    const offset = Math.floor(random.next() * 50);
    include(ranges, offset);
    set.add(offset);

    expect(offsets.map((one) => firstOutside(ranges, one))).toEqual(offsets.map(next));
    expect(new Set(ranges).size).toBe(ranges.length);
  }
});

test('those that the broker has dropped go, and all go if the partition has become shorter', () => {
  expect(within([0, 2, 4, 6, 8, 9], 5, 9)).toEqual([4, 6, 8, 9]);
  expect(within([0, 2, 4, 6], 0, 5)).toEqual([]);
});
