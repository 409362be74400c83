import { checkOptionNames } from '@rehearsal/support';
import type { ChoreographyOptions } from '../choreography-options';
import type { Cast } from './cast';
import type { ServerPlan } from './server-plan';
import type { Site } from './site';

/** What can be said of containers without reading the Compose files. */
export function checkCompose(
  { compose }: ChoreographyOptions,
  cast: Cast,
  servers: readonly ServerPlan[],
  site: Site,
): void {
  if (typeof compose === 'object') {
    checkOptionNames('compose', compose, ['files', 'profiles', 'envFile', 'command']);
    if (!compose.files?.length)
      throw site.at('compose', 'files').error('expected one or more Compose files.');
  }
  const users = [
    ...cast.players.map(({ name, service, site: here }) => ({ name, here, ...service.options })),
    ...servers.map(({ name, description, site: here }) => ({ name, here, ...description })),
  ].filter(({ container }) => container !== undefined);
  for (const user of users) {
    const here = user.here.at('container');
    if (compose === undefined)
      throw here.error('a container is a service of a Compose file. Name that file under "compose".');
    const first = users.find(({ container }) => container === user.container);
    if (first !== user) throw here.error(`"${first?.name}" is this container too.`);
  }
}
