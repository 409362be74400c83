import path from 'node:path';
import { getField, isPlainObject, suggest, type PlainObject } from '@rehearsal/support';
import { fillIn, readComposeFile, type ComposeDocument, type WrittenFile } from './compose-document';
import { projectVariables } from './compose-files';
import { locate, longSyntax, oneOrMany } from './long-syntax';
import { merge, without } from './merge';
import type { Spot } from './spot';
import type { Variables } from './variables';

/** A service, a network or a volume. */
export interface Entry {
  readonly value: PlainObject;
  /** Each mapping that was merged into it, the latest last. */
  readonly origins: readonly { readonly value: PlainObject; readonly spot: Spot }[];
  readonly scope: Scope;
}

/** What the files of one project, or of one `include`, are read with. */
interface Scope {
  readonly folder: string;
  readonly variables: Variables;
  /** The files that include these. */
  readonly includers: readonly string[];
}

const SECTIONS = ['services', 'networks', 'volumes'] as const;

export type Model = Record<(typeof SECTIONS)[number], Map<string, Entry>>;

function layOver(base: Entry | undefined, over: Entry): Entry {
  const value = merge(base?.value ?? {}, over.value);
  return { value, origins: [...(base?.origins ?? []), ...over.origins], scope: base?.scope ?? over.scope };
}

function cleared(
  entry: Entry,
  { cleared }: ComposeDocument,
  section: string,
  name: string,
): Entry | undefined {
  const paths = cleared.filter(([first, second = name]) => first === section && second === name);
  if (paths.some((steps) => steps.length <= 2)) return undefined;
  return { ...entry, value: paths.reduce((value, steps) => without(value, steps.slice(2)), entry.value) };
}

/** Reads the services of a project's files, with those that they extend. */
class ServiceReader {
  private readonly documents = new Map<string, ComposeDocument>();

  constructor(private readonly scope: Scope) {}

  async read(document: ComposeDocument, name: string, folder: string, trail: string[] = []): Promise<Entry> {
    const spot = document.spot.at('services', name);
    const services = document.spot.at('services').mapping(document.content.services);
    const { extends: extended, ...value } = longSyntax(getField(services, name), spot, folder);
    const own = { value, origins: [{ value, spot }], scope: this.scope };
    if (extended === undefined || extended === null) return own;

    const at = spot.at('extends');
    const here = `${spot.file}#${name}`;
    if (trail.includes(here)) throw at.error(`"${name}" extends itself by way of others.`);
    const { service, file } = isPlainObject(extended) ? extended : { service: extended, file: undefined };
    const other = file === undefined ? document : await this.open(locate(at.text(file), folder));
    const names = Object.keys(other.spot.at('services').mapping(other.content.services));
    const baseName = at.at('service').text(service);
    if (!names.includes(baseName))
      throw at.error(`there is no service "${baseName}". ${suggest(baseName, names)}`);
    const from = other === document ? folder : path.dirname(other.spot.file);
    const base = await this.read(other, baseName, from, [...trail, here]);
    return layOver(cleared(base, document, 'services', name), own);
  }

  private async open(file: string): Promise<ComposeDocument> {
    const document = this.documents.get(file) ?? fillIn(await readComposeFile(file), this.scope.variables);
    this.documents.set(file, document);
    return document;
  }
}

async function readIncluded(item: unknown, spot: Spot, scope: Scope): Promise<Model> {
  const long: PlainObject = isPlainObject(item) ? item : { path: item };
  const paths = (key: string): string[] =>
    spot
      .at(key)
      .texts(oneOrMany(long[key]))
      .map((file) => {
        if (/^(oci|https?|git|ssh):\/\/|^git@/.test(file))
          throw spot.error('only a local file can be included.');
        return locate(file, scope.folder);
      });
  const files = paths('path');
  if (files[0] === undefined) throw spot.error('this needs the path of a Compose file.');
  const includers = [...scope.includers, spot.file];
  if (files.some((file) => includers.includes(file))) throw spot.error('this file is included by itself.');
  const folder = paths('project_directory')[0] ?? path.dirname(files[0]);
  const variables = await projectVariables(scope.variables, folder, paths('env_file'));
  return readModel(await Promise.all(files.map(readComposeFile)), { folder, variables, includers });
}

/** Merges files in their order, each after those that it includes. */
export async function readModel(files: readonly WrittenFile[], scope: Scope): Promise<Model> {
  const model: Model = { services: new Map(), networks: new Map(), volumes: new Map() };
  const reader = new ServiceReader(scope);
  for (const file of files) {
    const document = fillIn(file, scope.variables);
    const { content, spot } = document;
    for (const [item, at] of spot.at('include').list(content.include, (...both) => both)) {
      const included = await readIncluded(item, at, scope);
      for (const section of SECTIONS)
        for (const [name, entry] of included[section])
          model[section].set(name, layOver(model[section].get(name), entry));
    }
    for (const section of SECTIONS) {
      const entries = model[section];
      for (const [name, entry] of entries) {
        const kept = cleared(entry, document, section, name);
        if (kept) entries.set(name, kept);
        else entries.delete(name);
      }
      for (const [name, written] of Object.entries(spot.at(section).mapping(content[section]))) {
        const entry =
          section === 'services'
            ? await reader.read(document, name, scope.folder)
            : { value: spot.at(section, name).mapping(written), origins: [], scope };
        entries.set(name, layOver(entries.get(name), entry));
      }
    }
  }
  return model;
}

/** The latest place that gives this key of a service, or else the place of the service. */
export function spotOf({ origins }: Entry, key: string, has: (field: unknown) => boolean = Boolean): Spot {
  const origin = origins.findLast(({ value }) => has(value[key]));
  return origin?.spot.at(key) ?? (origins.at(-1)?.spot as Spot);
}
