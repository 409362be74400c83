import { inspect } from 'node:util';
import { wrongSubject } from '@rehearsal/core';
import { checkOptionNames, jsonPieces, replaceFile, type Result } from '@rehearsal/support';
import { fitScalabilityLaw, type ScalabilityLaw } from './analysis/scalability-law';
import { plotResults } from './output/plot';
import { checkResultFile, readResultFile, toStoredResult } from './output/result-file';
import { formatResult } from './output/table';
import type {
  Capacity,
  ScalabilityCriteria,
  ResultData,
  ScalabilityStep,
  ScalabilityVerdict,
  SlowestRole,
} from './result-data';

export interface PlotOptions {
  /** Other results, to draw on the same axes. */
  readonly overlay?: ScalabilityResult | readonly ScalabilityResult[] | undefined;
}

/** What an exploration measured, and what follows from it. It prints as a table. */
export class ScalabilityResult implements Result {
  readonly name: string;
  readonly verdict: ScalabilityVerdict;
  /** Why; and for `inconclusive`, what to change. */
  readonly reason: string;
  readonly criteria: ScalabilityCriteria;
  readonly parameterNames: readonly string[];
  readonly plannedSteps: number;
  /** The number of the first step that is clearly worse. */
  readonly degradesAt: number | undefined;
  /** For `degrades`, when the trace shows it. */
  readonly slowestRole: SlowestRole | undefined;
  /** When the load alone grew. */
  readonly capacity: Capacity | undefined;
  /** Those that were finished. */
  readonly steps: readonly ScalabilityStep[];

  /** @internal */
  constructor(data: ResultData) {
    this.name = data.name;
    this.verdict = data.verdict;
    this.reason = data.reason;
    this.criteria = data.criteria;
    this.parameterNames = data.parameterNames;
    this.plannedSteps = data.plannedSteps;
    this.degradesAt = data.degradesAt;
    this.slowestRole = data.slowestRole;
    this.capacity = data.capacity;
    this.steps = data.steps;
  }

  /** Reads a JSON file that `save` wrote. */
  static async load(file: string): Promise<ScalabilityResult> {
    return new ScalabilityResult(await readResultFile(file));
  }

  /** When throughput was measured at six or more node counts. */
  get scalabilityLaw(): ScalabilityLaw | undefined {
    return fitScalabilityLaw(this);
  }

  /** Writes the data to a `.json` file, or the plot to an `.svg` file. */
  async save(file: string, options?: PlotOptions): Promise<void> {
    const isPlot = /\.svg$/i.test(checkResultFile(file));
    await replaceFile(file, isPlot ? this.toSvg(options) : jsonPieces(this, 2));
  }

  toSvg(options: PlotOptions = {}): string {
    checkOptionNames('A plot', options, ['overlay']);
    const others = [options.overlay ?? []].flat();
    return plotResults(
      this,
      others.map((other) => checkResult('overlay', other)),
    );
  }

  get passed(): boolean {
    return this.verdict === 'scales';
  }

  toString(): string {
    return this.message;
  }

  get message(): string {
    return formatResult(this);
  }

  toJSON(): object {
    return toStoredResult(this);
  }

  /** @internal */
  [inspect.custom](): string {
    return this.toString();
  }
}

/** @internal */
export function checkResult(user: string, given: unknown): ScalabilityResult {
  if (given instanceof ScalabilityResult) return given;
  throw wrongSubject(user, 'a result of exploreScalability', given);
}
