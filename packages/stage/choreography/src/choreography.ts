import type { Service } from '@rehearsal/core';
import { suggest, UsageError } from '@rehearsal/support';
import type { ChoreographyOptions } from './choreography-options';
import { Definition } from './definition/definition';
import { refuseMisspeltPlayers } from './definition/refuse-misspelt-players';
import { blameCode, Site } from './definition/site';
import { readDescriptor } from './descriptor/read-descriptor';
import type { EnactOptions } from './enact-options';
import type { Role } from './role';
import { Run } from './run';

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

/** Roles, the services that play them, and the brokers between them. */
export class Choreography {
  /** @internal */
  readonly definition: Definition;

  constructor(options: ChoreographyOptions);
  /** @internal */
  constructor(options: ChoreographyOptions, site: Site);
  constructor(options: ChoreographyOptions, site = new Site(blameCode)) {
    this.definition = new Definition(options, site);
    refuseMisspeltPlayers(this.definition);
  }

  /** Reads a YAML or JSON descriptor. */
  static async load(file: string): Promise<Choreography> {
    const { options, site } = await readDescriptor(file);
    return new Choreography(options, site);
  }

  get name(): string | undefined {
    return this.definition.options.name;
  }

  get roles(): readonly Role[] {
    return this.definition.cast.roles;
  }

  get services(): readonly Service[] {
    return this.definition.cast.players.map(({ service }) => service);
  }

  role(name: string): Role {
    return named('role', name, this.roles);
  }

  service(name: string): Service {
    return named('service', name, this.services);
  }

  /** Starts it, with an interceptor on every edge, and resolves when every service is ready. */
  async enact(options: EnactOptions = {}): Promise<Run> {
    const run = new Run();
    await run.start(this.definition, options);
    return run;
  }
}
