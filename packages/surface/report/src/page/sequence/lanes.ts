import type { MessageView } from '../../report-data';

/** The roles of a diagram, from left to right as they first appear. */
export class Lanes {
  readonly roles: readonly string[];
  readonly mocks: ReadonlySet<string>;
  readonly #places: ReadonlyMap<string, number>;

  constructor(messages: readonly MessageView[]) {
    this.roles = [...new Set(messages.flatMap(({ from, to }) => [from, ...to]))];
    this.mocks = new Set(messages.flatMap(({ mocks }) => mocks));
    this.#places = new Map(this.roles.map((role, place) => [role, place]));
  }

  /** Where the role's line is, as a share of the width. */
  centreOf(role: string): number {
    return ((this.#places.get(role) ?? 0) + 0.5) / this.roles.length;
  }
}
