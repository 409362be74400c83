import { Service, unknownMethod, withBracedHoles } from '@rehearsal/core';
import { formatValue, suggest } from '@rehearsal/support';
import type { ChoreographyOptions } from '../choreography-options';
import { Role } from '../role';
import { Cast, type Player } from './cast';
import { RESERVED_NAMES } from './reference';
import type { Site } from './site';

function checkNames(names: readonly string[], kind: string, site: Site): void {
  for (const [index, name] of names.entries()) {
    const here = site.at(name);
    if (names.indexOf(name) < index) throw here.error(`there are two ${kind}s of this name.`);
    if (RESERVED_NAMES.includes(name))
      throw here.error(`"${name}" has a meaning of its own. Choose another name.`);
    if (/[.{}]|^\s|\s$|^$/.test(name))
      throw here.error('a name cannot be empty, or have a dot, a brace, or a space at an end.');
  }
}

function roleNamed(name: string, roles: readonly Role[], site: Site): Role {
  const role = roles.find((known) => known.name === name);
  if (role) return role;
  throw site.error(
    `there is no role "${name}". ${suggest(
      String(name),
      roles.map((known) => known.name),
    )}`,
  );
}

function readPlayer(service: Service, index: number, allRoles: readonly Role[], services: Site): Player {
  if (!(service instanceof Service) || typeof service.name !== 'string') {
    throw services.at(index).error(`expected new Service({ name, ... }), not ${formatValue(service, 80)}.`);
  }
  const { name, options } = service;
  const site = services.at(name);
  const namesake = allRoles.find((role) => role.name === name);
  const plays = [...new Set([options.plays ?? (namesake ? name : [])].flat())];
  const roles = plays.map((role) => roleNamed(role, allRoles, site.at('plays')));
  if (namesake && !roles.includes(namesake)) {
    throw site.error(`it has the name of a role that it does not play. Rename it.`);
  }
  if (options.helps !== undefined && roles.length > 0) {
    throw site.at('helps').error('a service either plays roles or helps one, not both.');
  }
  const helps =
    options.helps === undefined ? undefined : roleNamed(options.helps, allRoles, site.at('helps'));
  return { name, service, roles, helps, site };
}

const ROUTE = /^[A-Za-z-]+ +(\/(?!:)([^\s/?#{}]|\{[^\s/?#{}]+\})*)+$/;

function checkRoutes({ contract, options: { routes } }: Role, site: Site): void {
  if (routes === undefined) return;
  if (!Array.isArray(routes satisfies object))
    throw site.error(`expected a list such as ['GET /products/{sku}'], not ${formatValue(routes)}.`);
  if (contract !== undefined) throw site.error('its contract has its routes already. Keep one of the two.');
  for (const [index, route] of routes.entries()) {
    const problem =
      typeof route === 'string' && ROUTE.test(route) && withBracedHoles(route) === route
        ? unknownMethod(route.slice(0, route.indexOf(' ')))
        : `a route is a method and a path, with each id in braces, such as "GET /products/{sku}", not ${formatValue(route)}.`;
    if (problem !== undefined) throw site.at(index).error(problem);
  }
}

export function readCast(
  { roles, services = [], brokers = {}, dependencies = {} }: ChoreographyOptions,
  site: Site,
): Cast {
  const given: unknown = roles;
  if (!Array.isArray(given) || given.length === 0 || !given.every((role) => role instanceof Role)) {
    throw site.at('roles').error(`expected a list of one or more Roles, not ${formatValue(roles, 80)}.`);
  }
  if (!Array.isArray(services satisfies object))
    throw site.at('services').error('expected a list of Services.');
  const players = services.map((service, index) => readPlayer(service, index, roles, site.at('services')));
  const cast = new Cast(roles, players, Object.keys(brokers), Object.keys(dependencies));
  checkNames(
    roles.map(({ name }) => name),
    'role',
    site.at('roles'),
  );
  checkNames(
    players.map(({ name }) => name),
    'service',
    site.at('services'),
  );
  checkNames(cast.brokers, 'broker', site.at('brokers'));
  checkNames(cast.dependencies, 'dependency', site.at('dependencies'));

  const taken = cast.brokers.find((name) => cast.names.includes(name));
  if (taken !== undefined) throw site.at('brokers', taken).error('a role or a service has this name too.');
  const twin = cast.dependencies.find((name) => [...cast.names, ...cast.brokers].includes(name));
  if (twin !== undefined)
    throw site.at('dependencies', twin).error('a role, a service or a broker has this name too.');
  for (const role of roles) checkRoutes(role, site.at('roles', role.name, 'routes'));
  for (const { name, options, eventContract } of roles) {
    if (eventContract !== undefined && options.broker === undefined && cast.brokers.length !== 1) {
      const remedy =
        cast.brokers.length === 0
          ? 'Add one under "brokers"'
          : `Name one as its "broker": ${cast.brokers.join(', ')}`;
      throw site.at('roles', name, 'contract').error(`a contract of events needs a broker. ${remedy}.`);
    }
    if (options.broker === undefined || cast.brokers.includes(options.broker)) continue;
    const problem = `there is no broker "${options.broker}". ${suggest(options.broker, cast.brokers)}`;
    throw site.at('roles', name, 'broker').error(problem);
  }
  return cast;
}
