import { homedir } from 'node:os';
import path from 'node:path';
import { isPlainObject, mapFields, type PlainObject } from '@rehearsal/support';
import { millisecondsOf } from './duration';
import { longPorts, portRange } from './ports';
import { splitWords } from './split-words';
import type { Spot } from './spot';

type Spell = (value: unknown, spot: Spot, folder: string) => unknown;

const REMOTE = /^([a-z][a-z\d+.-]+:\/\/|git@|github\.com\/)/i;
const WINDOWS_PATH = /^([a-z]:[\\/]|\\\\)/i;

export function locate(file: string, folder: string): string {
  if (WINDOWS_PATH.test(file)) return file;
  return /^~($|[\\/])/.test(file) ? path.join(homedir(), file.slice(1)) : path.resolve(folder, file);
}

export function oneOrMany(value: unknown): unknown {
  return typeof value === 'string' ? [value] : value;
}

/** From `NAME=value` items or a mapping. A name with no value has `null`. */
function pairs(value: unknown, spot: Spot): PlainObject {
  if (!Array.isArray(value))
    return mapFields(spot.mapping(value), (field, key) => (field === null ? null : spot.at(key).text(field)));
  return Object.fromEntries(
    spot.texts(value).map((item) => {
      const at = item.indexOf('=');
      return at < 0 ? [item, null] : [item.slice(0, at), item.slice(at + 1)];
    }),
  );
}

/** From a list of names or a mapping of them. */
function named(value: unknown, spot: Spot, ofListed: PlainObject): PlainObject {
  if (Array.isArray(value))
    return Object.fromEntries(spot.texts(value).map((name) => [name, { ...ofListed }]));
  return mapFields(spot.mapping(value), (field, name) => spot.at(name).mapping(field));
}

function words(value: unknown, spot: Spot): string[] {
  const split = typeof value === 'string' ? splitWords(value) : spot.texts(value);
  if (!split) throw spot.error('this command has a quote that is not closed.');
  return split;
}

function volume(item: unknown, spot: Spot, folder: string): PlainObject {
  if (isPlainObject(item)) {
    const long = spell(item, spot, folder, { source: text, target: text, read_only: flag });
    if (long.target === undefined) throw spot.error('a volume needs a target.');
    const isBound = long.type === 'bind' && typeof long.source === 'string';
    return isBound ? { ...long, source: locate(String(long.source), folder) } : long;
  }
  const [, source = '', target, modes = ''] =
    /^((?:[a-z]:(?=[\\/]))?[^:]+)(?::((?:[a-z]:(?=[\\/]))?[^:]+)(?::([^:]*))?)?$/i.exec(spot.text(item)) ??
    [];
  if (!source) throw spot.error('a volume must be like /data, name:/data or ./folder:/data:ro.');
  if (target === undefined) return { type: 'volume', target: path.posix.normalize(source) };
  const isBound = /^[./~]/.test(source) || WINDOWS_PATH.test(source);
  const flags = modes.split(',');
  const selinux = flags.find((mode) => /^z$/i.test(mode));
  const propagation = flags.find((mode) => /^r?(shared|slave|private)$/.test(mode));
  return {
    type: isBound ? 'bind' : 'volume',
    source: isBound ? locate(source, folder) : source,
    target: path.posix.normalize(target).replace(/(?<=.)\/$/, ''),
    read_only: flags.includes('ro'),
    ...(isBound && {
      bind: { create_host_path: true, ...(selinux && { selinux }), ...(propagation && { propagation }) },
    }),
    ...(!isBound && flags.includes('nocopy') && { volume: { nocopy: true } }),
  };
}

function envFile(item: unknown, spot: Spot, folder: string): PlainObject {
  const long = isPlainObject(item) ? item : { path: item };
  const required = spot.at('required').flag(long.required ?? true);
  return { ...long, path: locate(spot.text(long.path), folder), required };
}

function extraHosts(value: unknown, spot: Spot): string[] {
  const entry = (host: string, address: string): string => `${host}=${address.replace(/^\[(.*)\]$/, '$1')}`;
  if (isPlainObject(value))
    return Object.entries(value).flatMap(([host, addresses]) =>
      spot.at(host).list([addresses].flat(), (address, at) => entry(host, at.text(address))),
    );
  return spot.list(value, (item, at) => {
    const [, host, address] = /^([^=:]+)[=:](.+)$/.exec(at.text(item)) ?? [];
    if (host === undefined || address === undefined) throw at.error('this must be like name=address.');
    return entry(host, address);
  });
}

function spell(value: unknown, spot: Spot, folder: string, spells: Record<string, Spell>): PlainObject {
  return mapFields(spot.mapping(value), (field, key) =>
    field !== null && Object.hasOwn(spells, key) ? spells[key]?.(field, spot.at(key), folder) : field,
  );
}

const text: Spell = (value, spot) => spot.text(value);
const texts: Spell = (value, spot) => spot.texts(value);
const flag: Spell = (value, spot) => spot.flag(value);
const count: Spell = (value, spot) => spot.count(value);
const duration: Spell = (value, spot) => {
  if (millisecondsOf(spot.text(value)) === undefined) throw spot.error('this must be a time such as 1m30s.');
  return spot.text(value);
};

const BUILD: Record<string, Spell> = {
  context: (value, spot, folder) =>
    REMOTE.test(spot.text(value)) ? value : locate(spot.text(value), folder),
  dockerfile: text,
  dockerfile_inline: text,
  target: text,
  args: pairs,
  labels: pairs,
};

const SERVICE: Record<string, Spell> = {
  image: text,
  build: (value, spot, folder) =>
    spell(typeof value === 'string' ? { context: value } : value, spot, folder, BUILD),
  command: words,
  entrypoint: words,
  working_dir: text,
  environment: pairs,
  labels: pairs,
  annotations: pairs,
  sysctls: pairs,
  env_file: (value, spot, folder) => spot.list(oneOrMany(value), (item, at) => envFile(item, at, folder)),
  ports: (value, spot) => spot.list(value, longPorts).flat(),
  expose: (value, spot) =>
    spot.list(value, (item, at) => {
      portRange(at.text(item).replace(/^.*:|\/.*$/g, ''), at);
      return at.text(item);
    }),
  depends_on: (value, spot, folder) =>
    mapFields(named(value, spot, { condition: 'service_started', required: true }), (field, name) =>
      spell(field, spot.at(name), folder, { condition: text, required: flag }),
    ),
  healthcheck: (value, spot, folder) =>
    spell(value, spot, folder, {
      test: (test, at) => (typeof test === 'string' ? ['CMD-SHELL', test] : at.texts(test)),
      disable: flag,
      retries: count,
      interval: duration,
      start_period: duration,
    }),
  networks: (value, spot, folder) =>
    mapFields(named(value, spot, {}), (field, name) =>
      spell(field, spot.at(name), folder, { aliases: texts }),
    ),
  network_mode: text,
  container_name: text,
  hostname: text,
  links: texts,
  extra_hosts: extraHosts,
  volumes: (value, spot, folder) => spot.list(value, (item, at) => volume(item, at, folder)),
  volumes_from: texts,
  profiles: texts,
  scale: count,
  deploy: (value, spot, folder) => spell(value, spot, folder, { replicas: count }),
  dns: oneOrMany,
  dns_search: oneOrMany,
  tmpfs: oneOrMany,
};

/** Gives each key of a service one form, so that two files can be merged. Paths are taken from `folder`. */
export function longSyntax(service: unknown, spot: Spot, folder: string): PlainObject {
  return spell(service, spot, folder, SERVICE);
}
