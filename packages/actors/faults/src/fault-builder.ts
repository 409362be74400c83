import type { Fault } from '@rehearsal/contract';
import { checkPattern, type Message, type MessagePattern } from '@rehearsal/core';
import {
  checkCount,
  checkDuration,
  checkOptionNames,
  formatValue,
  isPlainObject,
  splitPath,
  suggest,
  UsageError,
  valueAt,
  withValueAt,
} from '@rehearsal/support';
import type { FaultAction, FaultSelection } from './fault-action';
import type { FaultPlan } from './fault-plan';
import { checkFrameFault } from './frame-faults';
import { Hold, Injection } from './injection';
import { Sabotage } from './sabotage';

/** Refuses a fault that its actor can never apply, by throwing. */
export type FaultCheck = (action: FaultAction, pattern: MessagePattern) => void;

function replaceField(body: unknown, path: string, replacement: unknown): unknown {
  const steps = splitPath(path);
  const parent = valueAt(body, steps.slice(0, -1).join('.'));
  const old = valueAt(body, path);
  if (old === undefined) {
    const known = isPlainObject(parent) ? ` ${suggest(steps.at(-1) ?? '', Object.keys(parent))}` : '';
    throw new UsageError(`its body has no field "${path}" to alter.${known}`);
  }
  const isFunction = typeof replacement === 'function';
  return withValueAt(body, path, isFunction ? (replacement as (old: unknown) => unknown)(old) : replacement);
}

/** Says what happens to the chosen messages. */
export class FaultBuilder<Body = unknown> {
  readonly #plan: FaultPlan;
  readonly #pattern: MessagePattern;
  readonly #selection: FaultSelection;
  readonly #check: FaultCheck | undefined;

  /** @internal */
  constructor(plan: FaultPlan, pattern: MessagePattern, selection: FaultSelection = {}, check?: FaultCheck) {
    this.#plan = plan;
    this.#pattern = checkPattern(pattern);
    this.#selection = selection;
    this.#check = check;
  }

  /** Passes it on `duration` ms late. */
  delay(duration: number): Injection {
    return this.inject({ kind: 'delay', duration: checkDuration('A delay', duration) });
  }

  /** Keeps it back until `release()`. */
  hold(): Hold {
    this.#check?.({ kind: 'hold' }, this.#pattern);
    return this.#plan.add(new Hold(this.#pattern, this.#selection, { kind: 'hold' }));
  }

  /** Its receiver never gets it. An HTTP caller's connection is closed; a stream goes on without the frame. */
  drop(): Injection {
    return this.inject({ kind: 'drop' });
  }

  /** The target acts on the request, and then the caller's connection is closed without the reply. */
  dropReply(): Injection {
    return this.inject({ kind: 'drop-reply' });
  }

  /** Breaks a stream's connection in place of the chosen frame. The frames before it arrive. */
  cut(): Injection {
    return this.inject({ kind: 'cut' });
  }

  /** Its receiver gets it again. An HTTP caller gets the first reply, once all have come. */
  duplicate(copies = 1): Injection {
    return this.inject({ kind: 'duplicate', copies: checkCount('copies', copies) });
  }

  /**
   * Lets another message overtake it: the next from the same sender, or the next that matches `behind`. If none
   * comes `within` that many ms (default 1,000), it goes on, and the fault has not fired.
   */
  reorder(options: { readonly behind?: MessagePattern; readonly within?: number } = {}): Injection {
    checkOptionNames('reorder', options, ['behind', 'within']);
    const { behind, within = 1000 } = options;
    return this.inject({
      kind: 'reorder',
      behind: behind && checkPattern(behind),
      within: checkDuration('within', within),
    });
  }

  /** Publishes an event under another topic or routing key. */
  misroute(topic: string): Injection {
    if (typeof topic !== 'string' || topic === '') {
      throw new UsageError(`misroute takes a topic or routing key, not ${formatValue(topic)}.`);
    }
    return this.inject({ kind: 'misroute', to: topic });
  }

  /** Answers with a fault instead: a declared one by name (for REST, by status), or one of your own. */
  fail(fault: string | number | Fault = {}, detail?: unknown): Injection {
    const whole = typeof fault === 'object' ? fault : { name: fault, detail };
    checkOptionNames('A fault', whole, ['name', 'detail', 'code', 'reason', 'status']);
    return this.inject({ kind: 'fail', fault: whole });
  }

  /** Changes one field of the body, to a value or by a function of the old one; or the whole body, by a function. */
  alter<Value = Body>(change: (body: Value) => unknown): Injection;
  alter<Value>(path: string, change: (old: Value) => unknown): Injection;
  alter(path: string, replacement: unknown): Injection;
  alter(target: string | ((body: unknown) => unknown), replacement?: unknown): Injection {
    if (typeof target === 'function') return this.inject({ kind: 'alter', change: target });
    if (typeof target !== 'string') {
      throw new UsageError(`alter takes a field's path and its new value, not ${formatValue(target)}.`);
    }
    return this.inject({ kind: 'alter', change: (body) => replaceField(body, target, replacement) });
  }

  /** @internal As a bug in the sender. */
  sabotage(action: FaultAction, suits?: (message: Message) => boolean): Injection {
    return this.#plan.add(new Sabotage(this.#pattern, action, suits));
  }

  /** @internal */
  inject(action: FaultAction): Injection {
    checkFrameFault(action, this.#pattern);
    this.#check?.(action, this.#pattern);
    return this.#plan.add(new Injection(this.#pattern, this.#selection, action));
  }
}
