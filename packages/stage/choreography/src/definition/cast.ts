import type { Service } from '@rehearsal/core';
import { suggest, UsageError } from '@rehearsal/support';
import type { Role } from '../role';
import type { Site } from './site';

/** A service with its place in the choreography. */
export interface Player {
  readonly name: string;
  readonly service: Service;
  readonly roles: readonly Role[];
  readonly helps: Role | undefined;
  readonly site: Site;
}

/** What can be called: a role as one service plays it, a role that none plays, or a helper. */
export interface Callee {
  /** Its name in the trace. */
  readonly name: string;
  readonly role: Role | undefined;
  readonly player: Player | undefined;
}

/** Makes the error for a wrong name. */
export type Complaint = (problem: string) => Error;

export const misnamed: Complaint = (problem) => new UsageError(`In this choreography, ${problem}`);

/** Who plays what. */
export class Cast {
  readonly callees: readonly Callee[];
  /** The roles that no service plays. */
  readonly vacant: readonly Role[];

  constructor(
    readonly roles: readonly Role[],
    readonly players: readonly Player[],
    readonly brokers: readonly string[],
    readonly dependencies: readonly string[],
  ) {
    const played = players.flatMap((player): Callee[] =>
      player.roles.length === 0
        ? [{ name: player.name, role: undefined, player }]
        : player.roles.map((role) => ({ name: role.name, role, player })),
    );
    this.vacant = roles.filter((role) => this.playersOf(role).length === 0);
    this.callees = [...played, ...this.vacant.map((role) => ({ name: role.name, role, player: undefined }))];
  }

  get names(): string[] {
    return [...this.roles, ...this.players].map(({ name }) => name);
  }

  role(name: string): Role | undefined {
    return this.roles.find((role) => role.name === name);
  }

  player(name: string): Player | undefined {
    return this.players.find((player) => player.name === name);
  }

  playersOf(role: Role): Player[] {
    return this.players.filter(({ roles }) => roles.includes(role));
  }

  /** The service of this name, or the services that play the role of this name. */
  playersNamed(name: string, complain: Complaint): Player[] {
    const player = this.player(name);
    const role = this.role(name);
    if (player) return [player];
    if (role) return this.playersOf(role);
    throw complain(`there is no role or service "${name}". ${suggest(name, this.names)}`);
  }

  /** All that `role`, `service` or `service.role` may mean, in the order of the services. */
  calleesNamed(name: string, complain: Complaint): Callee[] {
    const found = this.callees.filter(
      (callee) => callee.name === name || name === `${callee.player?.name}.${callee.name}`,
    );
    const own = this.callees.filter(({ player }) => player?.name === name);
    if (found.length > 0 || own.length > 0) return found.length > 0 ? found : own;
    throw complain(
      `there is no role or service "${name}". ${suggest(name, [...this.names, ...this.brokers, ...this.dependencies])}`,
    );
  }

  /** The one thing that a name means. */
  callee(name: string, complain: Complaint): Callee {
    const all = this.calleesNamed(name, complain);
    const namesake = all.filter((callee) => callee.name === name && callee.player?.name === name);
    const [only, other] = namesake.length > 0 ? namesake : all;
    if (only && !other) return only;
    const isRole = this.role(name) !== undefined;
    const choices = all.map(({ name: role, player }) =>
      player?.roles.length === 1 ? player.name : `${player?.name}.${role}`,
    );
    const why = isRole ? `several services play "${name}"` : `"${name}" plays several roles`;
    throw complain(`${why}. Choose one: ${choices.join(', ')}.`);
  }
}
