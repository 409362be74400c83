import path from 'node:path';
import {
  Choreography,
  injectMutant,
  type MessageMutant,
  type Run,
  type StartService,
} from 'choreo-rehearsal';
import { mutateCode, ROOT, type CodeMutant } from '../code-mutants';
import { MutantSwitch } from '../mutant-switch';
import type { Subject } from './subjects';

/** A faulty version of a system. */
export interface Version {
  readonly code?: CodeMutant | undefined;
  readonly messages: readonly MessageMutant[];
}

/** One system, running Stryker's instrumented code, which can be made into any of its faulty versions. */
export class Rig implements AsyncDisposable {
  /** The mutants in code that runs as a service starts. */
  readonly atStart: ReadonlySet<string>;

  private constructor(
    readonly run: Run,
    readonly codeMutants: readonly CodeMutant[],
    readonly mutantSwitch: MutantSwitch,
  ) {
    this.atStart = mutantSwitch.takeCovered();
  }

  /** `mutated` are the files under services/ to mutate, without their ending. */
  static async start(
    { name, services }: Pick<Subject, 'name' | 'services'>,
    mutated = services,
  ): Promise<Rig> {
    const fileOf = (service: string): string => `examples/${name}/services/${service}.ts`;
    const code = await mutateCode(services.map(fileOf), mutated.map(fileOf));
    const mutantSwitch = new MutantSwitch();
    const starts = services.map((service): [string, { start: StartService }] => [
      service,
      { start: code.load<{ start: StartService }>(fileOf(service), mutantSwitch).exports.start },
    ]);
    const choreography = await Choreography.load(path.join(ROOT, 'examples', name, `${name}.yaml`));
    return new Rig(
      await choreography.enact({ services: Object.fromEntries(starts) }),
      code.mutants,
      mutantSwitch,
    );
  }

  /** What `action` gives on a faulty version; undefined if that does not start. */
  async as<Result>({ code, messages }: Version, action: () => Promise<Result>): Promise<Result | undefined> {
    const service =
      code && this.atStart.has(code.id) ? this.run.service(path.basename(code.file, '.ts')) : undefined;
    const injections = messages.map((mutant) => injectMutant(this.run, mutant));
    this.mutantSwitch.active = code?.id;
    try {
      const hasStarted = await service?.restart().then(
        () => true,
        () => false,
      );
      return hasStarted === false ? undefined : await action();
    } finally {
      for (const injection of injections) injection.remove();
      this.mutantSwitch.active = undefined;
      await service?.restart();
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.run.stop();
  }
}
