import type { Message, MessageOutline, Trace } from '@rehearsal/core';
import { UsageError } from '@rehearsal/support';
import { Transcript } from '../alphabet/transcript';
import type { Word } from '../automata/automaton';
import { compilePattern } from '../compiling/compile-pattern';
import { DefinitionSite } from '../definition/definition-site';
import type { Machine } from './machine';
import { SOME_VALUE } from './write-witness';

/** One play of a controller, step by step. */
export class ControllerRun {
  readonly #machine: Machine;
  readonly #transcript: Transcript;
  /** The latest value that an input gave to each variable, for the outputs to repeat. */
  readonly #values = new Map<string, unknown>();
  #state = 0;

  /** @internal */
  constructor(machine: Machine) {
    this.#machine = machine;
    this.#transcript = new Transcript(machine.alphabet);
    this.#write(machine.strategy.opening);
  }

  /** The number that the controller's state has in its picture. */
  get state(): number {
    return this.#state;
  }

  /** A closed trace of the inputs and outputs so far. */
  get trace(): Trace {
    return this.#transcript.trace;
  }

  /** Takes one message of the environment's, and returns the controller's answer to it. */
  send(input: MessageOutline | Message): Message[] {
    const { alphabet, inputs, strategy } = this.#machine;
    const message = this.#transcript.preview(input);
    const letter = alphabet.letterOf(message);
    const refusal = (cause: string): UsageError =>
      new UsageError(`The controller cannot take ${message.toString()}: ${cause}`);
    if (letter === undefined)
      throw refusal(
        'the analysis foresaw no message that matches these patterns together. See controller.inputs.',
      );
    if (!inputs.includes(letter))
      throw refusal('it does not match "environment", so it is for the system to send.');
    const reaction = strategy.reactions[this.#state]?.[inputs.indexOf(letter)];
    if (reaction === undefined) throw refusal('it belongs to the source, and the follow-up has begun.');

    for (const pattern of alphabet.at(letter).patterns) {
      const [binding = []] = compilePattern(pattern, new DefinitionSite('The controller')).bindings(
        message,
        pattern.execution,
      );
      for (const { variable, value } of binding) this.#values.set(variable, value);
    }
    this.#transcript.add(message.toRecord());
    this.#state = reaction.next;
    return this.#write(reaction.outputs);
  }

  #write(outputs: Word): Message[] {
    return outputs.map((letter) =>
      this.#transcript.write(letter, (variable) => this.#values.get(variable) ?? SOME_VALUE),
    );
  }
}
