import path from 'node:path';
import { isPlainObject, suggest, type PlainObject } from '@rehearsal/support';
import { readComposeFile, type WrittenFile } from './compose-document';
import { composeFilesIn, projectVariables } from './compose-files';
import { readModel, spotOf, type Entry, type Model } from './model';
import type { ComposeProject, ComposeService } from './project';
import { readService } from './read-service';
import { Variables } from './variables';

export interface ComposeOptions {
  /** As with `-f`: merged in this order, with no override file added. With none, those that Compose finds in `folder`. */
  readonly files: readonly string[];
  /** Where files are looked for if none is given. The default is the working folder. */
  readonly folder?: string;
  /** The default is what `COMPOSE_PROFILES` lists. */
  readonly profiles?: readonly string[];
  /** Read in place of the `.env` beside the first file. */
  readonly envFile?: string;
  /** The default is this process's. */
  readonly environment?: Readonly<Record<string, string | undefined>>;
  /** Is told of a required variable or an `env_file` that is not there, which then reads as empty and does not fail. */
  readonly onMissing?: (error: Error) => void;
}

function refuse(error: Error): never {
  throw error;
}

function nameOf(files: readonly WrittenFile[], folder: string, variables: Variables): string {
  const naming = files.findLast(({ content }) => content.name);
  const spot = naming?.spot.at('name');
  const stated = spot && variables.fill(spot.text(naming?.content.name), (problem) => spot.error(problem));
  const name = [variables.get('COMPOSE_PROJECT_NAME'), stated].find(Boolean) ?? path.basename(folder);
  return name
    .toLowerCase()
    .replace(/[^a-z\d_-]/g, '')
    .replace(/^[_-]+/, '');
}

/** Drops what is optional and not enabled, and refuses what is required and not there. */
function withDependencies(
  service: ComposeService,
  entry: Entry,
  model: Model,
  off: ComposeProject['disabled'],
): ComposeService {
  const dependsOn = [...service.dependsOn].filter(([name, { required }]) => {
    if (model.services.has(name) && !off.has(name)) return true;
    if (!required) return false;
    const spot = spotOf(entry, 'depends_on', (field) => isPlainObject(field) && name in field);
    const profiles = off.get(name)?.join(' or ');
    throw spot.error(
      profiles === undefined
        ? `there is no service "${name}". ${suggest(name, [...model.services.keys()])}`
        : `"${name}" runs only with the profile ${profiles}, which is not active.`,
    );
  });
  return { ...service, dependsOn: new Map(dependsOn) };
}

function valuesOf(entries: ReadonlyMap<string, Entry>): Map<string, PlainObject> {
  return new Map([...entries].map(([name, { value }]) => [name, value]));
}

/** Reads Compose files as `docker compose config` does, with no engine. An error names the file and the line. */
export async function loadCompose(options: ComposeOptions): Promise<ComposeProject> {
  const { environment = process.env, onMissing = refuse } = options;
  const usage = { filled: new Map<string, string>(), unset: new Set<string>(), onMissing };
  const outer = new Variables(
    (name) => (Object.hasOwn(environment, name) ? environment[name] : undefined),
    usage,
  );
  const envFiles = options.envFile === undefined ? [] : [options.envFile];
  const start = path.resolve(
    options.files[0] === undefined ? (options.folder ?? '.') : path.dirname(options.files[0]),
  );
  const first = await projectVariables(outer, start, envFiles);
  const files =
    options.files.length > 0 ? options.files.map((file) => path.resolve(file)) : composeFilesIn(start, first);
  const folder = path.dirname(files[0] ?? start);
  const given = folder === start ? first : await projectVariables(first, folder, envFiles);

  const written = await Promise.all(files.map(readComposeFile));
  const name = nameOf(written, folder, given);
  const variables = given.after(new Map([['COMPOSE_PROJECT_NAME', name]]));
  const model = await readModel(written, { folder, variables, includers: [] });

  const listed = (variables.get('COMPOSE_PROFILES') ?? '').split(',').map((profile) => profile.trim());
  const profiles = options.profiles?.length ? options.profiles : listed.filter(Boolean);
  const disabled = new Map<string, readonly string[]>();
  for (const [service, { value }] of model.services) {
    const own = (value.profiles ?? []) as string[];
    if (own.length > 0 && !profiles.some((profile) => profile === '*' || own.includes(profile)))
      disabled.set(service, own);
  }
  const services = new Map<string, ComposeService>();
  const networks = valuesOf(model.networks);
  for (const [service, entry] of model.services) {
    if (disabled.has(service)) continue;
    const read = withDependencies(await readService(service, entry), entry, model, disabled);
    services.set(service, read);
    if (read.networks.has('default') && !networks.has('default')) networks.set('default', {});
  }
  const volumes = valuesOf(model.volumes);
  return {
    files,
    folder,
    name,
    profiles,
    services,
    disabled,
    networks,
    volumes,
    variables: usage.filled,
    unset: [...usage.unset],
  };
}
