import { joinPath, UsageError } from '@rehearsal/support';

export type Step = string | number;

/** Makes the error for a problem at a place in the definition. */
export type Blame = (path: readonly Step[], problem: string, options?: ErrorOptions) => Error;

export function nameOfPath(path: readonly Step[]): string {
  return path.reduce<string>((name, step) => joinPath(name, step), '');
}

export const blameCode: Blame = (path, problem, options) =>
  new UsageError(`${nameOfPath(path)}: ${problem}`, options);

/** A place in a choreography's definition, whether that is a file or code. */
export class Site {
  constructor(
    private readonly blame: Blame,
    private readonly path: readonly Step[] = [],
  ) {}

  at(...steps: Step[]): Site {
    return new Site(this.blame, [...this.path, ...steps]);
  }

  error(problem: string, options?: ErrorOptions): Error {
    return this.blame(this.path, problem, options);
  }
}
