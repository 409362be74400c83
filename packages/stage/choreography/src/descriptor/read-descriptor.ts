import path from 'node:path';
import { Service, type ServiceOptions } from '@rehearsal/core';
import { isHttpUrl } from '@rehearsal/http';
import {
  FileError,
  formatValue,
  messageOf,
  parseYaml,
  readTextFile,
  readYamlFile,
  UsageError,
} from '@rehearsal/support';
import type {
  BrokerDescription,
  ChoreographyOptions,
  ComposeDescription,
  DependencyDescription,
  ServerDescription,
} from '../choreography-options';
import { nameOfPath, Site, type Step } from '../definition/site';
import { Role, type RoleOptions } from '../role';
import { startFromModule } from './start-from-module';
import schema from '../../../../../schemas/choreography.schema.json';

const FORMAT = { schema, kind: 'descriptor', version: 1 };

type StoredService = ServiceOptions & { contract?: string; module?: string };
type StoredBroker = Omit<BrokerDescription, 'contract' | 'schemas'> & {
  contract?: string | string[];
  schemas?: Record<string, string | object | boolean>;
};

interface StoredDescriptor extends Omit<
  ChoreographyOptions,
  'roles' | 'services' | 'brokers' | 'dependencies'
> {
  readonly version?: number;
  readonly $schema?: string;
  readonly roles: Record<string, (RoleOptions & { contract?: string | string[] }) | null>;
  readonly services?: Record<string, StoredService> | null;
  readonly brokers?: Record<string, StoredBroker | null> | null;
  readonly dependencies?: Record<string, DependencyDescription> | null;
}

type Locate = (source: string) => string;

type TextOf = (...steps: Step[]) => string | undefined;

/** A program is given text, so `1.10` and `007` reach it as they are written. */
function launchOf(
  { command, env }: Pick<ServiceOptions, 'command' | 'env'>,
  textOf: TextOf,
): Pick<ServiceOptions, 'command' | 'env'> {
  const written = (value: unknown, ...steps: Step[]): string =>
    typeof value === 'string' ? value : value === null ? '' : (textOf(...steps) ?? JSON.stringify(value));
  const variables = Object.entries(env ?? {}).map(
    ([key, value]) => [key, written(value, 'env', key)] as const,
  );
  return {
    command: typeof command === 'object' ? command.map((word, at) => written(word, 'command', at)) : command,
    env: env && Object.fromEntries(variables),
  };
}

function toServer<Stored extends ServerDescription>(stored: Stored, locate: Locate, textOf: TextOf): Stored {
  return { ...stored, ...launchOf(stored, textOf), cwd: locate(stored.cwd ?? '.') };
}

function toCompose(stored: string | ComposeDescription, locate: Locate): string | ComposeDescription {
  if (typeof stored === 'string') return locate(stored);
  return { ...stored, files: stored.files.map(locate), envFile: stored.envFile && locate(stored.envFile) };
}

function toService(name: string, stored: StoredService, locate: Locate, site: Site): Service {
  const { contract, module, cwd = '.', ...options } = stored;
  return new Service(contract && locate(contract), {
    ...options,
    name,
    cwd: locate(cwd),
    start: module === undefined ? undefined : startFromModule(locate(module), site.at('module')),
  });
}

async function toBroker(given: StoredBroker, locate: Locate, site: Site): Promise<BrokerDescription> {
  const stored = { ...given, contract: given.contract && [given.contract].flat().map(locate) };
  if (stored.schemas === undefined) return { ...stored, schemas: undefined };
  const schemas = Object.entries(stored.schemas).map(async ([topic, given]) => {
    if (typeof given !== 'string') return [topic, given] as const;
    try {
      return [
        topic,
        parseYaml(await readTextFile(locate(given), 'yaml'), locate(given)).value as object,
      ] as const;
    } catch (error) {
      throw site.at('schemas', topic).error(messageOf(error), { cause: error });
    }
  });
  return { ...stored, schemas: Object.fromEntries(await Promise.all(schemas)) };
}

/** Paths in a descriptor are relative to its folder. */
export async function readDescriptor(file: string): Promise<{ options: ChoreographyOptions; site: Site }> {
  if (typeof file !== 'string')
    throw new UsageError(`Expected the path of a descriptor, not ${formatValue(file)}.`);
  const { value, lineOf, textOf } = await readYamlFile<StoredDescriptor>(file, FORMAT);
  const site = new Site(
    (steps, problem, options) =>
      new FileError(`${nameOfPath(steps)}: ${problem}`, { file, line: lineOf(steps) }, options),
  );
  const folder = path.dirname(path.resolve(file));
  const locate: Locate = (source) =>
    isHttpUrl(source) ? source : path.resolve(folder, source.replaceAll('\\', '/'));

  const { name, tester, setUp, trace, network } = value;
  const roles = Object.entries(value.roles).map(([role, stored]) => {
    const { contract, importPaths, ...others } = stored ?? {};
    const options = { ...others, ...(importPaths && { importPaths: importPaths.map(locate) }) };
    try {
      return new Role(role, [contract ?? []].flat().map(locate), options);
    } catch (error) {
      throw site.at('roles', role).error(messageOf(error), { cause: error });
    }
  });
  const services = Object.entries(value.services ?? {}).map(([service, stored]) => {
    const launch = launchOf(stored, (...steps) => textOf(['services', service, ...steps]));
    return toService(service, { ...stored, ...launch }, locate, site.at('services', service));
  });
  const brokers = Object.entries(value.brokers ?? {}).map(
    async ([broker, stored]) =>
      [
        broker,
        await toBroker(
          toServer(stored ?? {}, locate, (...steps) => textOf(['brokers', broker, ...steps])),
          locate,
          site.at('brokers', broker),
        ),
      ] as const,
  );
  const dependencies = Object.fromEntries(
    Object.entries(value.dependencies ?? {}).map(([dependency, stored]) => [
      dependency,
      toServer(stored, locate, (...steps) => textOf(['dependencies', dependency, ...steps])),
    ]),
  );
  const compose = value.compose && toCompose(value.compose, locate);
  const stated = typeof value.model === 'string' ? { file: value.model } : value.model;
  const model = stated && { ...stated, file: locate(stated.file) };
  const options = { name, roles, services, dependencies, compose, model, tester, setUp, trace, network };
  return { options: { ...options, brokers: Object.fromEntries(await Promise.all(brokers)) }, site };
}
