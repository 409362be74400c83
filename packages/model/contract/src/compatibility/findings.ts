import { compareShapes, type Notation, type Shape } from '@rehearsal/shapes';
import { joinPath } from '@rehearsal/support';
import type { Direction } from '../direction';

/** What the two contracts are called in a difference, such as `the role` and `the service`. */
export interface Sides {
  readonly expected: string;
  readonly actual: string;
}

/** One reason why a contract cannot stand in for another. */
export interface ContractDifference {
  /** By its name in the expected contract. */
  readonly operation: string;
  /** Such as `request.items[].price` or `faults.OutOfStock`; empty for the operation as a whole. */
  readonly path: string;
  readonly message: string;
}

/** Gathers the differences of one operation. */
export class Findings {
  readonly differences: ContractDifference[] = [];

  constructor(
    readonly operation: string,
    readonly sides: Sides,
  ) {}

  add(path: string, expectedDoes: string, actualDoes: string): void {
    this.#push(path, `${this.sides.expected} ${expectedDoes}, but ${this.sides.actual} ${actualDoes}`);
  }

  /** For what the actual contract does unasked. */
  addExtra(path: string, actualDoes: string, expectedDoes = 'does not'): void {
    this.#push(path, `${this.sides.actual} ${actualDoes}, but ${this.sides.expected} ${expectedDoes}`);
  }

  /** For what both sides must agree on, such as `the SOAP version`. */
  requireSame(path: string, subject: string, expected: string, actual: string): void {
    if (expected !== actual) this.add(path, `has ${subject} ${expected}`, `has ${actual}`);
  }

  /** A request may get wider, and a response narrower. */
  compare(direction: Direction, path: string, expected: Shape, actual: Shape, notation: Notation): void {
    const isRequest = direction === 'request';
    for (const gap of isRequest
      ? compareShapes(expected, actual, notation)
      : compareShapes(actual, expected, notation)) {
      const place = /^(\[|$)/.test(gap.path) ? path + gap.path : joinPath(path, gap.path);
      if (isRequest) this.add(place, `allows ${gap.allows}`, gap.but);
      else this.addExtra(place, `allows ${gap.allows}`, gap.but);
    }
  }

  #push(path: string, message: string): void {
    this.differences.push({ operation: this.operation, path, message });
  }
}
