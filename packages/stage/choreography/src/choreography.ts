import type { RunTypes, Service } from '@rehearsal/core';
import { checkOptionNames, suggest, UsageError } from '@rehearsal/support';
import type { ChoreographyOptions } from './choreography-options';
import { Definition } from './definition/definition';
import { recast } from './definition/recast';
import { refuseMisspeltPlayers } from './definition/refuse-misspelt-players';
import { blameCode, Site } from './definition/site';
import { readDescriptor } from './descriptor/read-descriptor';
import { ENACT_OPTION_NAMES, type EnactOptions } from './enact-options';
import type { Role } from './role';
import { Run } from './run';
import { Stage } from './running/stage';
import { writeRunTypes, type RunTypesOptions } from './typing/write-run-types';

function named<Part extends Role | Service>(kind: string, name: string, parts: readonly Part[]): Part {
  const found = parts.find((part) => part.name === name);
  if (found) return found;
  throw new UsageError(
    `There is no ${kind} "${name}". ${suggest(
      name,
      parts.map((part) => part.name ?? ''),
    )}`,
  );
}

function define(options: ChoreographyOptions, site: Site): Definition {
  const definition = new Definition(options, site);
  refuseMisspeltPlayers(definition);
  return definition;
}

/** Roles, the services that play them, and the brokers between them. */
export class Choreography<Roles extends RunTypes = RunTypes> {
  readonly #definition: Definition;

  constructor(options: ChoreographyOptions);
  /** @internal */
  constructor(definition: Definition);
  constructor(source: ChoreographyOptions | Definition) {
    this.#definition = source instanceof Definition ? source : define(source, new Site(blameCode));
  }

  /** Reads a YAML or JSON descriptor. */
  static async load<Roles extends RunTypes = RunTypes>(file: string): Promise<Choreography<Roles>> {
    const { options, site } = await readDescriptor(file);
    return new Choreography(define(options, site));
  }

  get name(): string | undefined {
    return this.#definition.options.name;
  }

  get roles(): readonly Role[] {
    return this.#definition.cast.roles;
  }

  get services(): readonly Service[] {
    return this.#definition.cast.players.map(({ service }) => service);
  }

  role(name: string): Role {
    return named('role', name, this.roles);
  }

  service(name: string): Service {
    return named('service', name, this.services);
  }

  /** Starts it, with an interceptor on every edge, and resolves when every service is ready. */
  async enact(options: EnactOptions<Roles> = {}): Promise<Run<Roles>> {
    const run: Run<Roles> = new Run(() => stage);
    const stage = this.stageFor(run, options);
    await stage.start();
    return run;
  }

  /** @internal */
  get hasModel(): boolean {
    return this.#definition.options.model !== undefined;
  }

  /** @internal The names of the roles that no service plays. */
  get vacantRoles(): string[] {
    return this.#definition.cast.vacant.map(({ name }) => name);
  }

  /** @internal With `service` as the role's only player, no set-up calls, and partners that can only be mocked. */
  recast(role: Role, service: Service): Choreography {
    return new Choreography(recast(this.#definition, role, service));
  }

  /** @internal */
  writeTypes(options: RunTypesOptions): Promise<{ name: string; source: string }> {
    return writeRunTypes(this.#definition, options);
  }

  /** @internal Not started yet. */
  stageFor(run: Run<Roles>, options: EnactOptions<Roles>): Stage {
    checkOptionNames('enact', options, ENACT_OPTION_NAMES);
    const definition =
      (options.services ?? options.dependencies) ? this.#definition.with(options) : this.#definition;
    return new Stage(definition, options, () => options.beforeStart?.(run));
  }
}
