export interface StudyOptions {
  /** Runs and shows only the half of the mutants that may be looked at while relations are written. */
  readonly seenOnly: boolean;
}

/** Prints its results as Markdown, and its progress to standard error. */
export type Study = (options: StudyOptions) => Promise<void>;
