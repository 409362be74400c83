import { composeFilesAt, loadCompose, type ComposeProject, type ComposeService } from '@rehearsal/compose';
import { suggest } from '@rehearsal/support';
import type { ComposeDescription } from '../choreography-options';
import type { Site } from '../definition/site';

export function describeCompose(compose: string | ComposeDescription): ComposeDescription {
  return typeof compose === 'string' ? { files: composeFilesAt(compose) } : compose;
}

export function readProject(compose: string | ComposeDescription): Promise<ComposeProject> {
  const { files, profiles, envFile } = describeCompose(compose);
  return loadCompose({ files, profiles, envFile });
}

/** @param site Of the service, the dependency or the broker that names it. */
export function serviceIn(project: ComposeProject, name: string, site: Site): ComposeService {
  const service = project.services.get(name);
  if (service) return service;
  const profiles = project.disabled.get(name)?.join(' or ');
  throw site
    .at('container')
    .error(
      profiles === undefined
        ? `the Compose file has no service "${name}". ${suggest(name, [...project.services.keys()])}`
        : `"${name}" runs only with the profile ${profiles}. List that under compose.profiles.`,
    );
}
