import { differencesBetween } from './differences';
import { groupBy } from './group-by';
import { fingerprint } from './outline';
import type { Tolerance } from './quantity';

function placesByKey(keys: readonly unknown[]): Map<unknown, number[]> {
  return groupBy(keys.keys(), (place) => keys[place]);
}

/** For each of `wanted`, the place of an equal one of `offered`, if one is left. Equal keys pair in order. */
export function pairKeys(wanted: readonly unknown[], offered: readonly unknown[]): (number | undefined)[] {
  const places = placesByKey(offered);
  for (const list of places.values()) list.reverse();
  return wanted.map((key) => places.get(key)?.pop());
}

/** For each of `wanted`, the places of all of `offered` that equal it within the tolerance. */
export function equalsAmong(
  wanted: readonly unknown[],
  offered: readonly unknown[],
  tolerance?: Tolerance,
): number[][] {
  const isExact = tolerance === undefined;
  const places = placesByKey(offered.map((value) => fingerprint(value, !isExact)));
  return wanted.map((value) => {
    const alike = places.get(fingerprint(value, !isExact)) ?? [];
    return isExact
      ? alike
      : alike.filter((place) => differencesBetween(value, offered[place], tolerance).length === 0);
  });
}

/** The places of those of `wanted` that are left over when as many as possible get a partner of their own. */
export function unpaired(
  wanted: readonly unknown[],
  offered: readonly unknown[],
  tolerance?: Tolerance,
): number[] {
  if (tolerance === undefined) {
    const texts = (values: readonly unknown[]): string[] => values.map((value) => fingerprint(value));
    return pairKeys(texts(wanted), texts(offered)).flatMap((partner, place) =>
      partner === undefined ? [place] : [],
    );
  }
  // Nearness is not transitive, so a first come may have to give way (Kuhn's matching).
  const candidates = equalsAmong(wanted, offered, tolerance);
  const holders = new Map<number, number>();
  const seat = (place: number, tried: Set<number>): boolean => {
    const mine = candidates[place] ?? [];
    const moves = (taken: number): boolean =>
      !tried.has(taken) && seat(holders.get(taken) ?? -1, tried.add(taken));
    const found = mine.find((candidate) => !holders.has(candidate)) ?? mine.find(moves);
    if (found !== undefined) holders.set(found, place);
    return found !== undefined;
  };
  return [...wanted.keys()].filter((place) => !seat(place, new Set()));
}
