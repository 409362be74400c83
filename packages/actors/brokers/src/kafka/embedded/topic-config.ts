import { refuse } from './service';

const NEVER = '9223372036854775807';
const WEEK = '604800000';
const DAY = '86400000';

/** The numbers by which DescribeConfigs names a type. */
const TYPES = { boolean: 1, string: 2, int: 3, long: 5, double: 6, list: 7 } as const;
const FORMS = {
  boolean: /^(true|false)$/i,
  int: /^[+-]?\d{1,10}$/,
  long: /^[+-]?\d{1,19}$/,
  double: /^(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i,
};
export const SOURCES = { topic: 1, default: 5 } as const;

type Setting = readonly [type: keyof typeof TYPES, standard: string, form?: RegExp];

/** All that Kafka 4 knows for a topic, with its defaults. */
const SETTINGS = new Map<string, Setting>([
  ['cleanup.policy', ['list', 'delete', /^((compact|delete)(\s*,\s*(compact|delete))*)?$/]],
  ['compression.gzip.level', ['int', '-1']],
  ['compression.lz4.level', ['int', '9']],
  ['compression.type', ['string', 'producer', /^(producer|uncompressed|gzip|snappy|lz4|zstd)$/]],
  ['compression.zstd.level', ['int', '3']],
  ['delete.retention.ms', ['long', DAY]],
  ['file.delete.delay.ms', ['long', '60000']],
  ['flush.messages', ['long', NEVER]],
  ['flush.ms', ['long', NEVER]],
  ['follower.replication.throttled.replicas', ['list', '']],
  ['index.interval.bytes', ['int', '4096']],
  ['leader.replication.throttled.replicas', ['list', '']],
  ['local.retention.bytes', ['long', '-2']],
  ['local.retention.ms', ['long', '-2']],
  ['max.compaction.lag.ms', ['long', NEVER]],
  ['max.message.bytes', ['int', '1048588', /^\d{1,10}$/]],
  ['message.timestamp.after.max.ms', ['long', '3600000']],
  ['message.timestamp.before.max.ms', ['long', NEVER]],
  ['message.timestamp.type', ['string', 'CreateTime', /^(CreateTime|LogAppendTime)$/]],
  ['min.cleanable.dirty.ratio', ['double', '0.5']],
  ['min.compaction.lag.ms', ['long', '0']],
  ['min.insync.replicas', ['int', '1', /^[1-9]\d*$/]],
  ['preallocate', ['boolean', 'false']],
  ['remote.log.copy.disable', ['boolean', 'false']],
  ['remote.log.delete.on.disable', ['boolean', 'false']],
  ['remote.storage.enable', ['boolean', 'false', /^false$/i]],
  ['retention.bytes', ['long', '-1']],
  ['retention.ms', ['long', WEEK, /^(-1|\+?\d{1,19})$/]],
  ['segment.bytes', ['int', '1073741824']],
  ['segment.index.bytes', ['int', '10485760']],
  ['segment.jitter.ms', ['long', '0']],
  ['segment.ms', ['long', WEEK]],
  ['unclean.leader.election.enable', ['boolean', 'false']],
]);

export interface ConfigEntry {
  readonly name: string;
  readonly value: string | null;
}

export interface DescribedEntry extends ConfigEntry {
  readonly source: number;
  readonly type: number;
}

export class TopicConfig {
  readonly #stated = new Map<string, string>();

  constructor(entries: readonly ConfigEntry[]) {
    for (const { name, value } of entries) {
      const [type, , form] =
        SETTINGS.get(name) ?? refuse('INVALID_CONFIG', `A topic has no setting "${name}".`);
      const wanted = form ?? (type === 'list' || type === 'string' ? undefined : FORMS[type]);
      if (value === null || wanted?.test(value.trim()) === false)
        refuse('INVALID_CONFIG', `The setting "${name}" cannot be ${JSON.stringify(value)}.`);
      this.#stated.set(name, value.trim());
    }
  }

  get entries(): DescribedEntry[] {
    return [...SETTINGS].map(([name, [type]]) => ({
      name,
      value: this.text(name),
      source: this.#stated.has(name) ? SOURCES.topic : SOURCES.default,
      type: TYPES[type],
    }));
  }

  text(name: string): string {
    return this.#stated.get(name) ?? SETTINGS.get(name)?.[1] ?? '';
  }

  number(name: string): number {
    return Number(this.text(name));
  }
}
