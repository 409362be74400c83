import type { Message } from '@rehearsal/core';
import { drawController } from '../drawing/draw-controller';
import { ControllerRun } from './controller-run';
import type { Machine } from './machine';
import { writeWord } from './write-witness';

/** An automaton that keeps the rules whatever the environment sends. */
export class Controller {
  readonly #machine: Machine;

  /** @internal */
  constructor(machine: Machine) {
    this.#machine = machine;
  }

  /** How many states it has. They are numbered from 0. */
  get states(): number {
    return this.#machine.strategy.reactions.length;
  }

  /** One message of each sort that the environment can send. */
  get inputs(): readonly Message[] {
    const { inputs, alphabet } = this.#machine;
    return inputs.flatMap((letter) => writeWord([letter], alphabet).messages);
  }

  /** Begins a play. What the controller sends unprompted is already in the run's trace. */
  start(): ControllerRun {
    return new ControllerRun(this.#machine);
  }

  /** A state diagram whose transitions read `input / outputs`. */
  toSvg(): string {
    return drawController(this.#machine);
  }
}
