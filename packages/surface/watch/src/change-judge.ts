import { createHash } from 'node:crypto';
import { isSource, statsOf, textOf } from './file-kinds';

/** How many runs in a row a file may cause by changing in the run before. */
const MOST_ECHOES = { unknown: 5, savedByHand: 10 };

/** `just-after` is when reporters, and whatever takes the runner's output, may still be writing. */
export type Moment = 'during' | 'just-after' | 'between';

interface History {
  digest?: string;
  wasSavedByHand?: boolean;
  isOutput?: boolean;
  echoes?: number;
  lastRun?: number;
}

function digestOf(file: string): string {
  return createHash('sha1').update(textOf(file)).digest('hex');
}

/** Tells what a person saved from what a run wrote, so that no run sets off the next for ever. */
export class ChangeJudge {
  readonly #files = new Map<string, History>();

  constructor(private readonly onGivingUp: (file: string) => void) {}

  know(files: readonly string[]): void {
    for (const file of files) if (!this.#files.has(file)) this.#files.set(file, {});
  }

  /** @param run The number of the run during or after which it changed. */
  callsForRun(file: string, moment: Moment, run: number): boolean {
    const known = this.#files.get(file);
    // Such as the draft of an editor's atomic save.
    if (known === undefined && statsOf(file) === undefined) return false;
    const isSourceFile = isSource(file);
    const digest = isSourceFile ? digestOf(file) : undefined;
    if (moment === 'between' || (moment === 'just-after' && isSourceFile)) {
      this.#files.set(file, { digest, wasSavedByHand: true });
      return true;
    }
    const history = known ?? {};
    const isSame = isSourceFile && digest === history.digest;
    this.#files.set(file, Object.assign(history, { digest }));
    if (moment === 'during' && !isSourceFile) history.isOutput = true;
    if (history.isOutput || isSame || (known === undefined && moment === 'during')) return false;
    return this.#mayEcho(file, history, run);
  }

  #mayEcho(file: string, history: History, run: number): boolean {
    const { echoes = 0, lastRun, wasSavedByHand } = history;
    if (lastRun !== run) history.echoes = lastRun === run - 1 ? echoes + 1 : 1;
    history.lastRun = run;
    history.isOutput = (history.echoes ?? 0) > MOST_ECHOES[wasSavedByHand ? 'savedByHand' : 'unknown'];
    if (history.isOutput) this.onGivingUp(file);
    return !history.isOutput;
  }
}
