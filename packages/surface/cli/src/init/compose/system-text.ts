import { eventContractOf, type NewRole } from '../cast-roles';
import { contractFields } from '../contract-fields';
import { fromHere } from '../from-here';
import { comment, list, oneOrList, scalar } from '../yaml-scalar';
import type { ComposeSources } from './read-sources';
import { BROKER_KINDS, partsOf, type Edge, type Part, type System } from './system';

/** Marks what the user must look at. */
const MARK = 'CHECK:';

const remark = (text: string): string => comment('#', text);
const inset = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

function entry(name: string, fields: readonly (string | false | undefined)[]): string[] {
  return [`${scalar(name)}:`, ...inset(fields.filter((field) => typeof field === 'string'))];
}

function section(key: string, about: string, entries: readonly string[]): string[] {
  return entries.length === 0 ? [] : [remark(about), `${key}:`, ...inset(entries), ''];
}

function composeLines({ project: { profiles }, files, envFile, isImplied }: ComposeSources): string[] {
  if (isImplied && profiles.length === 0 && envFile === undefined)
    return [`compose: ${scalar(files[0] ?? '')}`];
  return entry('compose', [
    `files: ${list(files)}`,
    profiles.length > 0 && `profiles: ${list(profiles)}`,
    envFile && `envFile: ${scalar(envFile)}`,
  ]);
}

function roleLine(
  name: string,
  addresses: readonly string[],
  role: NewRole | undefined,
  broker: string | undefined,
): string {
  const fields = [
    ...(addresses.length > 0 ? [`address: ${oneOrList(addresses)}`] : []),
    ...(role ? contractFields(role) : []),
    ...(role && eventContractOf(role) && broker !== undefined ? [`broker: ${scalar(broker)}`] : []),
  ];
  return `${scalar(name)}:${fields.length > 0 ? ` { ${fields.join(', ')} }` : ''}`;
}

function readyLines({ ready, readyTimeout }: Part): (string | false)[] {
  const fields =
    typeof ready === 'object' && Object.entries(ready).map(([key, text]) => `${key}: ${scalar(text)}`);
  return [
    ready !== undefined && `ready: ${typeof ready === 'string' ? ready : `{ ${String(fields)} }`}`,
    readyTimeout !== undefined && `readyTimeout: ${readyTimeout}`,
  ];
}

function doubtLines({ doubts }: Pick<Part, 'doubts'> | System): string[] {
  return doubts.map((doubt) => remark(`${MARK} ${doubt}`));
}

function serviceLines(part: Part, edges: readonly Edge[]): string[] {
  const { name, container, port, needs, source } = part;
  const named = edges.flatMap(({ to, sources }) => {
    const shown = sources.filter((one) => one !== 'depends_on' || !needs.includes(to));
    return shown.length > 0 ? remark(`Uses ${to}, by ${shown.join(' and ')}.`) : [];
  });
  return entry(name, [
    ...doubtLines(part),
    ...named,
    `container: ${scalar(container)}`,
    port !== undefined && `port: ${port}`,
    ...readyLines(part),
    needs.length > 0 && `needs: ${list(needs)}`,
    source && remark(`command: ${scalarLine(source.words)}`),
    source && remark(`cwd: ${scalar(fromHere(source.folder))}`),
  ]);
}

/** The words have no space or quote, but YAML gives some marks a meaning. */
function scalarLine(words: readonly string[]): string {
  const line = words.join(' ');
  return /: |:$/.test(line) ? JSON.stringify(line) : line;
}

function serverLines(part: Part): string[] {
  const { name, container, kind, port, addresses } = part;
  const address = addresses.length > 0 && `address: ${oneOrList(addresses)}`;
  if (part.isEmbedded) return entry(name, [...doubtLines(part), `protocol: ${kind}`, address]);
  return entry(name, [
    ...doubtLines(part),
    kind === 'kafka' &&
      remark(
        'For the embedded Kafka, which starts at once, keep only the address and add "protocol: kafka".',
      ),
    `container: ${scalar(container)}`,
    address || `port: ${port}`,
    kind !== 'dependency' && `url: ${kind}://\${host}:\${port}`,
    ...readyLines(part),
  ]);
}

/** The descriptor's lines from `compose` on. */
export function systemLines(system: System, sources: ComposeSources): string[] {
  const services = partsOf(system, 'service');
  const brokers = partsOf(system, ...BROKER_KINDS);
  const own = system.ownBroker;
  const broker = brokers.length > 1 ? brokers[0]?.name : undefined;
  const edges = new Map(services.map(({ name }): [string, Edge[]] => [name, []]));
  for (const edge of system.edges) edges.get(edge.from)?.push(edge);
  const hasSource = services.some(({ source }) => source);
  return [
    remark('Images, environments and secrets stay in the Compose files, which each run reads.'),
    ...composeLines(sources),
    ...doubtLines(system),
    ...partsOf(system, 'job').flatMap((job) => [
      remark(
        `${job.container} runs once, so it has no role. A run starts it before the containers that depend on it.`,
      ),
      ...doubtLines(job),
    ]),
    '',
    ...section(
      'roles',
      'An address is what others dial. Add any that stand only in code. A role with no service is mocked.',
      [
        ...services.map(({ name, addresses, role }) => roleLine(name, addresses, role, broker)),
        ...system.partners.map(({ name, addresses, role }) => roleLine(name, addresses, role, broker)),
      ],
    ),
    ...section(
      'services',
      `With a command and a cwd${hasSource ? ', as in the comments' : ''}, a service runs from source in its container's place.`,
      services.flatMap((part) => serviceLines(part, edges.get(part.name) ?? [])),
    ),
    ...section(
      'dependencies',
      'Plain TCP, which is not recorded. Give one a "reset" command to empty it between tests.',
      partsOf(system, 'dependency').flatMap(serverLines),
    ),
    ...section('brokers', "Their events are recorded. A login is taken from the container's environment.", [
      ...brokers.flatMap(serverLines),
      ...(own ? [`${scalar(own.name)}: ${own.protocol ? `{ protocol: ${own.protocol} }` : '{}'}`] : []),
    ]),
  ];
}

/** What the terminal says of the draft. */
export function systemNotes(system: System, { missing }: ComposeSources): string[] {
  const named = (title: string, ...kinds: Part['kind'][]): string[] => {
    const names = partsOf(system, ...kinds).map(({ name }) => name);
    return names.length > 0 ? [`${title}: ${names.join(', ')}`] : [];
  };
  const mocked = system.partners.map(({ name }) => name);
  const summary = [
    ...(mocked.length > 0 ? [`Mocked: ${mocked.join(', ')}`] : []),
    ...named('Dependencies', 'dependency'),
    ...named('Brokers', ...BROKER_KINDS),
    ...named('Run once', 'job'),
  ];
  const doubted = new Map<string, string[]>();
  for (const { name, doubts } of system.parts)
    for (const doubt of doubts) doubted.set(doubt, [...(doubted.get(doubt) ?? []), name]);
  const doubts = [...system.doubts, ...[...doubted].map(([doubt, names]) => `${names.join(', ')}: ${doubt}`)];
  return [
    ...(summary.length > 0 ? [summary.join('\n')] : []),
    ...(doubts.length > 0
      ? [[`Not known, and marked with "${MARK}" in the descriptor:`, ...inset(doubts)].join('\n')]
      : []),
    ...(missing.length > 0 ? [['Needed before a run:', ...inset(missing)].join('\n')] : []),
    "The containers need docker compose or podman-compose. With neither, give each part a command in its container's place.",
  ];
}
