import { Service } from '@rehearsal/core';
import type { Role } from '../role';
import type { Player } from './cast';
import { Definition } from './definition';

/** A partner's service is never started, so only its name and its paths matter. */
function standIn({ name, service, roles }: Player): Service {
  if (roles.length === 0) return service;
  return new Service({
    name,
    plays: roles.map((role) => role.name),
    path: service.options.path,
    endpoint: '',
  });
}

/** The choreography with `service` as the role's only player. Other services stay, so that templates can name them. */
export function recast({ cast, options, site }: Definition, role: Role, service: Service): Definition {
  const rivals = cast.players.filter((player) => player.roles.some(({ name }) => name === role.name));
  const { name = role.name } = service;
  const others = cast.players.filter((player) => !rivals.includes(player)).map(standIn);
  const isOwn = rivals.some((player) => player.service === service);
  const player = isOwn
    ? service
    : new Service(service.contract, { plays: role.name, ...service.options, name });
  const gone = rivals.map((rival) => rival.name).filter((rival) => rival !== name && !cast.role(rival));
  const services = [...others, player].map(
    ({ contract, options: own }) =>
      new Service(contract, { ...own, needs: own.needs?.filter((need) => !gone.includes(need)) }),
  );
  const roles = cast.roles.map((known) => (known.name === role.name ? role : known));
  if (!roles.includes(role)) roles.push(role);
  return new Definition({ ...options, roles, services, setUp: undefined }, site);
}
