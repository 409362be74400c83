import type { Place } from './net';

/** One running instance of a nest. */
export interface Instance {
  readonly marking: Marking;
  /** The service that plays each multi-instance role in it, once known. */
  readonly services: ReadonlyMap<string, string>;
  readonly key: string;
}

/** How far a token has got with the nest of its place. */
export interface Progress {
  /** Stops growing once more makes no difference, so that a loop comes back to the same state. */
  readonly started: number;
  readonly instances: readonly Instance[];
  readonly served: readonly string[];
}

export interface Token {
  readonly place: Place;
  /** Stands for the request whose reply it awaits. */
  readonly slot: number | undefined;
  readonly progress: Progress;
  readonly key: string;
}

/** The tokens of one net. Equal markings have equal keys. */
export interface Marking {
  readonly tokens: readonly Token[];
  readonly key: string;
}

const NOT_BEGUN: Progress = { started: 0, instances: [], served: [] };

function keyOf(parts: readonly { readonly key: string }[]): string {
  return parts
    .map(({ key }) => key)
    .sort()
    .join();
}

export function tokenAt(place: Place, slot?: number): Token {
  return { place, slot, progress: NOT_BEGUN, key: `${place.id}${slot === undefined ? '' : `#${slot}`}` };
}

export function nestToken(place: Place, progress: Progress): Token {
  const { started, instances, served } = progress;
  const key = `${place.id}(${started}${JSON.stringify(served)}${keyOf(instances)})`;
  return { place, slot: undefined, progress, key };
}

export function instanceOf(marking: Marking, services: ReadonlyMap<string, string>): Instance {
  const bound = services.size === 0 ? '' : JSON.stringify([...services].sort());
  return { marking, services, key: `{${marking.key}${bound}}` };
}

export function markingOf(tokens: readonly Token[]): Marking {
  return { tokens, key: keyOf(tokens) };
}

export function without<Part>(parts: readonly Part[], part: Part): Part[] {
  const index = parts.indexOf(part);
  return parts.filter((_, at) => at !== index);
}

/** Parts with equal keys behave alike, so trying one of them is enough. */
export function distinct<Part extends { readonly key: string }>(parts: readonly Part[]): readonly Part[] {
  return parts.length < 2 ? parts : [...new Map(parts.map((part) => [part.key, part])).values()];
}
