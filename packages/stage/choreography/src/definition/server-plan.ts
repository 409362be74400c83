import { checkOptionNames, formatValue, isPlainObject } from '@rehearsal/support';
import type {
  BrokerDescription,
  ChoreographyOptions,
  DependencyDescription,
  ServerDescription,
} from '../choreography-options';
import { checkFixedPort, type FixedAddress } from './fixed-address';
import type { Site } from './site';
import { splitCommand } from './split-command';
import { stockClientOf } from './stock-clients';
import {
  fillTemplate,
  holesOf,
  parseAddress,
  parseTemplate,
  readVariable,
  type Template,
  type Variable,
} from './template';

export const SERVER_KEYS: readonly string[] = [
  ...(['command', 'container', 'image', 'port', 'cwd', 'env'] as const),
  ...(['ready', 'readyTimeout', 'init', 'address'] as const),
] satisfies (keyof ServerDescription)[];

const OWN_PARTS = ['port', 'host', 'folder'] as const;

/** What a `${...}` in a server's own commands stands for. */
export type ServerHole = Variable | { readonly kind: 'own'; readonly part: (typeof OWN_PARTS)[number] };
export type ServerCommand = readonly Template<ServerHole>[];

/** How a dependency, or a broker that the run starts, is run and looked after. */
export interface ServerPlan {
  readonly name: string;
  /** How errors refer to it. */
  readonly title: string;
  readonly description: DependencyDescription;
  readonly site: Site;
  readonly command: ServerCommand | undefined;
  readonly endpoint: Template<Variable> | undefined;
  /** Undefined unless it runs in a container. */
  readonly containerPort: number | undefined;
  readonly env: ReadonlyMap<string, Template<ServerHole>>;
  readonly check: ServerCommand | undefined;
  readonly init: ServerCommand | undefined;
  readonly reset: ServerCommand | undefined;
}

function readText(text: string, site: Site): Template<ServerHole> {
  return parseTemplate<ServerHole>(text, site, (inside) => {
    const part = OWN_PARTS.find((known) => known === inside);
    const hole = part ? ({ kind: 'own', part } as const) : readVariable(inside, site);
    if (hole) return hole;
    throw site.error(
      `\${${inside}} cannot stand here; only \${port}, \${host}, \${folder} and \${env.NAME} can.`,
    );
  });
}

function readCommand(line: string | readonly string[] | undefined, site: Site): ServerCommand | undefined {
  const words = typeof line === 'string' ? splitCommand(line, site) : line;
  if (words?.length === 0) throw site.error('it is empty.');
  return words?.map((word) => readText(String(word), site));
}

function uses(part: 'port' | 'folder', templates: readonly Template<ServerHole>[]): boolean {
  return holesOf(templates).some((hole) => hole.kind === 'own' && hole.part === part);
}

function checkOneWayToRun(description: DependencyDescription, site: Site): void {
  const ways = (['command', 'container', 'image', 'endpoint'] as const).filter(
    // A command runs in its container's place.
    (way) => description[way] !== undefined && (way !== 'container' || description.command === undefined),
  );
  const [first, second] = ways;
  if (first === undefined)
    throw site.error(
      'it needs a command, a container, an image, or the endpoint of a server that runs already.',
    );
  if (second !== undefined) throw site.at(second).error(`it has both "${first}" and "${second}". Keep one.`);
}

function checkReadiness(
  { ready = 'port', container, image, endpoint }: DependencyDescription,
  site: Site,
): void {
  if (ready === 'healthy' && (container ?? image) === undefined)
    throw site.error('only a container has a health check.');
  if (ready === 'port' || ready === 'healthy') return;
  const [form, other] = isPlainObject(ready) ? Object.keys(ready) : [];
  if (other !== undefined || (form !== 'command' && form !== 'output'))
    throw site.error(`expected port, healthy, { output } or { command }, not ${formatValue(ready)}.`);
  if (form === 'output' && endpoint !== undefined)
    throw site.error('a server that runs already has no output.');
}

/** With each variable's name in its place. */
function textOf(template: Template<ServerHole>): string {
  return fillTemplate(template, (hole) => `\${${hole.kind === 'own' ? hole.part : hole.name}}`);
}

/** That the port stands somewhere in `env` is not enough for a client that is known not to read it there. */
function checkClientsAim({ env, endpoint }: ServerPlan, command: ServerCommand, site: Site): void {
  const [program = '', ...words] = command.map(textOf);
  const client = stockClientOf(program);
  if (client === undefined) return;
  const told = [...words, textOf(env.get(client.variable ?? '') ?? [])].join(' ');
  const stated = textOf(endpoint ?? []);
  const port = stated.slice(stated.lastIndexOf(':') + 1);
  const isUsual = port === String(client.usualPort) && /^(localhost|127\.0\.0\.1|\[::1\]):/.test(stated);
  if (isUsual || ['${port}', '${folder}', port].some((aim) => aim !== '' && told.includes(aim))) return;
  const ways = client.variable ? `as an argument, or as ${client.variable} in "env"` : 'as an argument';
  throw site.error(
    `it is not told \${port}, so ${client.name} would reach whatever listens on port ${client.usualPort}. Pass it ${ways}.`,
  );
}

/** A command that wipes a database must not reach the developer's own by mistake. */
function checkAim(plan: ServerPlan, key: 'init' | 'reset'): void {
  const { [key]: command, description, site } = plan;
  if (command === undefined) return;
  if (plan.endpoint !== undefined && description.disposable !== true) {
    throw site
      .at(key)
      .error(
        `the run does not start this server, so its data may be somebody's. If it is not, add disposable: true.`,
      );
  }
  if (plan.containerPort === undefined) checkClientsAim(plan, command, site.at(key));
  const isAimed = uses('port', [...command, ...plan.env.values()]) || uses('folder', command);
  if (plan.command === undefined || isAimed) return;
  throw site
    .at(key)
    .error(
      'it is not told ${port}, so it would reach whatever listens on the usual port. Pass it, here or in "env".',
    );
}

function planServer(
  [name, description]: [string, DependencyDescription],
  kind: 'dependency' | 'broker',
  addresses: readonly FixedAddress[],
  site: Site,
): ServerPlan {
  checkOneWayToRun(description, site);
  checkReadiness(description, site.at('ready'));
  const { command, endpoint, ready, env = {} } = description;
  const isContainer = (command ?? endpoint) === undefined;
  const port = description.port ?? addresses.find(({ owner }) => owner.name === name)?.port;
  if (isContainer && port === undefined) throw site.error('say which "port" it listens on in its container.');
  const check = typeof ready === 'object' && 'command' in ready ? ready.command : undefined;
  const plan: ServerPlan = {
    ...{ name, description, site, title: `The ${kind} "${name}"` },
    command: readCommand(command, site.at('command')),
    endpoint: endpoint === undefined ? undefined : parseAddress(endpoint, site.at('endpoint')),
    containerPort: isContainer ? checkFixedPort(port ?? 0, site.at('port')) : undefined,
    env: new Map(
      Object.entries(env).map(([key, value]) => [key, readText(String(value), site.at('env', key))]),
    ),
    check: readCommand(check, site.at('ready', 'command')),
    init: readCommand(description.init, site.at('init')),
    reset: readCommand(description.reset, site.at('reset')),
  };
  if (plan.command && !uses('port', [...plan.command, ...plan.env.values()])) {
    throw site
      .at('command')
      .error(
        'the run chooses a free port, so pass ${port}, here or in "env". What services dial is its "address".',
      );
  }
  checkAim(plan, 'init');
  checkAim(plan, 'reset');
  return plan;
}

function isStarted({ command, container, image }: ServerDescription): boolean {
  return (command ?? container ?? image) !== undefined;
}

export function brokerUrl(broker: BrokerDescription, site: Site): Template<ServerHole> {
  const { url = '', protocol } = broker;
  if (!isStarted(broker)) return parseAddress(url, site.at('url'));
  const template = readText(url, site.at('url'));
  if (uses('port', [template])) return template;
  const example = `${protocol ?? 'amqp'}://\${host}:\${port}`;
  throw site.at('url').error(`the run starts this broker, so give it a url such as ${example}.`);
}

export function planServers(
  { dependencies = {}, brokers = {} }: ChoreographyOptions,
  addresses: readonly FixedAddress[],
  site: Site,
): ServerPlan[] {
  for (const [name, description] of Object.entries(dependencies))
    checkOptionNames(`The dependency "${name}"`, description, [
      ...SERVER_KEYS,
      'endpoint',
      'reset',
      'disposable',
    ]);
  return [
    ...Object.entries(dependencies).map((entry) =>
      planServer(entry, 'dependency', addresses, site.at('dependencies', entry[0])),
    ),
    ...Object.entries(brokers)
      .filter(([, broker]) => isStarted(broker))
      .map((entry) => planServer(entry, 'broker', addresses, site.at('brokers', entry[0]))),
  ];
}
