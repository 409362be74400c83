/** An action that makes no sense here, or whose result would depend on timing even on a direct connection. */
class Unfit extends Error {}

export function need(condition: unknown): asserts condition {
  if (!condition) throw new Unfit();
}

/**
 * Knows enough of a broker to say what to wait for after each action, so that no program needs to sleep. It is not the
 * judge of `Broker`: the real broker is.
 */
export interface Model<Action, Step> {
  apply(action: Action): Step;
}

/** A program that grows by those actions that its model accepts. */
export class Plan<Action, Step, M extends Model<Action, Step>> {
  readonly actions: Action[] = [];
  readonly steps: Step[] = [];
  model: M;

  constructor(
    private readonly createModel: () => M,
    actions: readonly Action[] = [],
  ) {
    this.model = createModel();
    for (const action of actions) this.add(action);
  }

  add(action: Action | undefined): boolean {
    if (action === undefined) return false;
    try {
      this.steps.push(this.model.apply(action));
      this.actions.push(action);
      return true;
    } catch (error) {
      if (!(error instanceof Unfit)) throw error;
      // The model may have been changed half-way.
      this.model = this.createModel();
      for (const earlier of this.actions) this.model.apply(earlier);
      return false;
    }
  }
}
