import path from 'node:path';
import { isInside, isNoise, Territory } from '@rehearsal/watch';

/** What the haste map and the search for tests share about one of jest's projects. */
export class WatchedProject {
  static readonly all = new Map<string, WatchedProject>();

  /** The saves that caused this run. Git knows nothing of one that it ignores, or that undoes a change. */
  saved: readonly string[] = [];
  #ignored: readonly RegExp[] = [];
  #coverage: string | undefined;
  #territory: Territory | undefined;

  constructor(private readonly root: string) {}

  get territory(): Territory {
    return (this.#territory ??= new Territory(this.root, (file) => this.#ignores(file)));
  }

  /** jest gives its haste map too little of the configuration. */
  configure(ignorePatterns: readonly string[], coverageDirectory: string): void {
    this.#ignored = ignorePatterns.map((pattern) => new RegExp(pattern));
    this.#coverage = coverageDirectory;
  }

  isInput(file: string): boolean {
    return !isNoise(this.root, file) && !this.#ignores(file);
  }

  #ignores(file: string): boolean {
    return (
      this.#ignored.some((pattern) => pattern.test(file + path.sep) || pattern.test(file)) ||
      (this.#coverage !== undefined && isInside(this.#coverage, file))
    );
  }
}
