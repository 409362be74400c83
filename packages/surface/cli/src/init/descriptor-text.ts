import { servicesOf } from '@rehearsal/contracts';
import { brokerFor, callContractOf, protocolFor, type NewRole } from './cast-roles';
import { contractFields } from './contract-fields';
import { scalar } from './yaml-scalar';

export interface DescriptorContent {
  readonly name: string;
  /** Their sources, and the model, are paths from the descriptor. */
  readonly roles: readonly NewRole[];
  readonly model: { readonly file: string; readonly diagram: string | undefined } | undefined;
  readonly tester: string | undefined;
  /** What Compose files give, in place of the mocked roles. */
  readonly system: readonly string[] | undefined;
}

function servicesHint(roles: readonly NewRole[]): string[] {
  const own = roles.find(({ contracts }) => contracts.length > 0);
  const called = roles.filter((role) => role !== own && callContractOf(role)).map(({ name }) => name);
  const partners = called.concat(brokerFor(roles) ?? []);
  const duty =
    own && !callContractOf(own) ? 'It must reach its broker and' : 'It must listen on $PORT, and call';
  const variable = (name: string): string => {
    const stem = name.toUpperCase().replace(/\W+/g, '_');
    const role = roles.find((one) => one.name === name);
    // The libraries of gRPC and Kafka take no URL.
    return (role ? servicesOf(callContractOf(role)).length > 0 : protocolFor(roles))
      ? `${stem}_ADDR: ${JSON.stringify(`\${${name}.host}:\${${name}.port}`)}`
      : `${stem}_URL: ${JSON.stringify(`\${${name}.url}`)}`;
  };
  return [
    `To test a service of yours, let it play its role. ${duty} its partners at`,
    'the addresses that it is given, so that those messages are seen too.',
    '',
    'services:',
    `  ${scalar(own?.name ?? 'shop')}:`,
    '    command: node server.js',
    ...(partners.length > 0 ? ['    env:'] : []),
    ...partners.map((role) => `      ${variable(role)}`),
  ].map((line) => `# ${line}`.trimEnd());
}

function roleLine(role: NewRole): string {
  const fields = contractFields(role).join(', ');
  return `  ${scalar(role.name)}:${fields && ` { ${fields} }`}`;
}

function brokerLines(roles: readonly NewRole[]): string[] {
  const [name, protocol] = [brokerFor(roles), protocolFor(roles)];
  if (name === undefined) return [];
  const speech = protocol ? '' : ' It speaks MQTT, unless you add protocol: kafka.';
  return [
    `# With no url, a broker runs in the test's process.${speech}`,
    `# For your own, give a url such as ${protocol ? '' : 'amqp://localhost or '}kafka://localhost:9092.`,
    'brokers:',
    `  ${name}: ${protocol ? `{ protocol: ${protocol} }` : '{}'}`,
    '',
  ];
}

function mockedLines(roles: readonly NewRole[]): string[] {
  return [
    '# A role that no service plays is mocked. With "fallback: sample", its mock answers any request.',
    'roles:',
    ...roles.map(roleLine),
    '',
    ...brokerLines(roles),
    ...servicesHint(roles),
    '',
  ];
}

export function descriptorText({ name, roles, model, tester, system }: DescriptorContent): string {
  const modelText =
    model &&
    (model.diagram === undefined
      ? scalar(model.file)
      : `{ file: ${scalar(model.file)}, diagram: ${scalar(model.diagram)} }`);
  return [
    '# yaml-language-server: $schema=node_modules/choreo-rehearsal/schemas/choreography.schema.json',
    'version: 1',
    `name: ${scalar(name)}`,
    ...(modelText ? [`model: ${modelText}`] : []),
    ...(tester ? ["# The tests call in this role's name.", `tester: ${scalar(tester)}`] : []),
    '',
    ...(system ?? mockedLines(roles)),
  ].join('\n');
}
