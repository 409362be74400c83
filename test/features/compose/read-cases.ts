import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

export type Files = Readonly<Record<string, string | Buffer>>;

/** Gives a way to write projects, which are removed after the tests of this file. */
export function useProjects(): (files: Files) => string {
  const parent = realpathSync(mkdtempSync(path.join(tmpdir(), 'compose-')));
  afterAll(() => rmSync(parent, { recursive: true, force: true }));
  return (files) => {
    const folder = path.join(mkdtempSync(path.join(parent, 'project-')), 'My Shop');
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      writeFileSync(path.join(folder, name), content);
    }
    return folder;
  };
}

export interface Case {
  readonly files: Files;
  readonly environment?: Readonly<Record<string, string>>;
  readonly profiles?: readonly string[];
  readonly envFile?: string;
}

/** A project whose service `a` has these values, as V0, V1 and so on. */
export function withValues(values: readonly string[]): Files {
  const environment = Object.fromEntries(values.map((value, index) => [`V${index}`, value]));
  return { 'compose.yaml': JSON.stringify({ services: { a: { image: 'a', environment } } }) };
}

const VALUES = [
  ...[
    '$SET',
    '${SET}x',
    '$SET.x',
    '$SETx',
    '$$SET',
    '$$$SET',
    '$${SET}',
    'a$',
    '$ a',
    '$1',
    '$(date)',
    '${UNSET}',
  ],
  ...['SET', 'EMPTY', 'UNSET'].flatMap((name) => [':-', '-', ':+', '+'].map((sign) => `\${${name}${sign}d}`)),
  ...['${SET:?no}', '${EMPTY?no}', '${UNSET:-}', '${UNSET:-a b:-c}', '${UNSET:-$SET}', '${UNSET:-$$}'],
  ...['${UNSET:-${EMPTY:-${SET}}}!', '${SET:+${UNSET-x}}${SET}', '${UNSET:-{"a":{"b":1}}}', '${UNSET:-a}}'],
  ...[
    '${UNSET:-a} and ${UNSET:-b}',
    '${DOLLAR}',
    '${UNSET:-$DOLLAR}',
    '${constructor-none}',
    '${UNSET:-a{b}',
  ],
];

const ENV_FILE = String.raw`# A comment
PLAIN=one two
  SPACED = padded  
export EXPORTED=yes
COLON: yaml style
HASH=a#b # and a comment
ONLY_COMMENT= # nothing
EMPTY=
SINGLE='$PLAIN \n it\'s' # comment
DOUBLE="$PLAIN\t\"quoted\" \$PLAIN \\ \d # kept"
LINES="first
second"
EARLIER=${'${PLAIN}-${LATER:-not yet}-${SHELL_SET}'}
LATER=now
SHELL_SET=from the file
AFTER_BOTH=$SHELL_SET
INHERITED
ABSENT
dotted.name-1=x=y
BACKSLASH=a\nb
INNER=say "hi"
DOLLARS=a$$b
`;

/** Projects that try each rule of Compose's. The real program says what they mean. */
export const CASES: Readonly<Record<string, Case>> = {
  interpolation: { files: withValues(VALUES), environment: { SET: 'v', EMPTY: '', DOLLAR: '$SET' } },

  'env files': {
    environment: { SHELL_SET: 'from the shell', INHERITED: 'inherited' },
    files: {
      '.env': 'PROJECT=p\nSHELL_SET=loses\nBUILT=${PROJECT}-${SHELL_SET}\nPLAIN_TOO=project\n',
      'a.env': ENV_FILE,
      'b.env':
        'LATER=again $LATER $PROJECT $OWN\nOWN=loses\nUNSET_HERE=file\nPLAIN_TOO=file\nWHICH=$PLAIN_TOO\n',
      'raw.env': '# comment\nRAW="$PLAIN" # all of it\n',
      'compose.yaml': `services:
  a:
    image: a
    env_file: [a.env, b.env, { path: none.env, required: false }, { path: raw.env, format: raw }]
    environment: [OWN=wins, BUILT, UNSET_HERE, 'NAME=\${COMPOSE_PROJECT_NAME}', EQUALS=a=b]`,
    },
  },

  'another env file': {
    envFile: 'env/test.env',
    files: {
      ...withValues(['$A', '${B-unset}']),
      '.env': 'A=1\nB=1',
      'env/test.env': 'A=2\nCOMPOSE_PROJECT_NAME=named',
    },
  },

  'short syntax': {
    files: {
      'compose.yaml': String.raw`version: '2.4'
name: shop-${'${STAGE:-dev}'}
x-common: &common
  image: common
  environment: &env { ONE: 1, FLAG: true, FLOAT: 1.10, TEXT: yes, NOTHING: , OCTAL: 010, GROUPED: 1_000, BIG: 12345678901234567890, LONG: 1234567890123456789, HEX: 0x1F, POWER: 1e3, ZIP: 08540 }
services:
  a:
    <<: *common
    environment: { <<: *env, ONE: 2 }
    command: sh -c "echo \"a b\" 'c' && d" 'e f' g\ h ''
    entrypoint: [run, '1']
    working_dir: /app
    ports: [80, '81:82', '127.0.0.1:83:84/udp', '127.0.0.1::85', '[::1]:86:87', '90-91:92-93', '100-105:94', 96-97, 22:22, { target: '98', published: 99 }]
    expose: [70, 71/tcp, 72/udp, 73-74]
    volumes: [/anonymous, 'data:/data/', './here:/here:ro,z', '../up:/up', '/abs:/abs', { type: bind, source: long, target: /long, read_only: true }]
    links: [b, 'c:see']
    extra_hosts: ['one.test:10.0.0.1', 'two.test=[::1]', 'three.test:host-gateway']
    healthcheck: { test: curl -f localhost, interval: 1m30s, start_period: 500ms, retries: '4' }
    container_name: the-a
    hostname: host-a
    deploy: { replicas: 1 }
  b:
    build: ./b
    networks: { front: { aliases: [bee] }, back: }
    extra_hosts: { four.test: 10.0.0.4 }
    healthcheck: { disable: true }
    scale: 3
  c:
    build: { dockerfile: other/Dockerfile, target: dev, args: [A=1, NONE] }
    network_mode: service:b
    command: ''
  d: { build: 'https://git.invalid/d.git#main', networks: [front], volumes_from: ['b:ro'], depends_on: [a] }
networks: { front: , back: { internal: true } }
volumes: { data: }`,
    },
  },

  overrides: {
    files: {
      'a.env': 'A=1\nB=1',
      'b.env': 'B=2',
      'docker-compose.yml': `services:
  a:
    image: a:1
    build: ./a
    command: [one, two]
    entrypoint: start
    environment: { KEPT: 1, CHANGED: 1, RESET: 1, NULLED: 1 }
    env_file: a.env
    ports: ['80:80', '81:81']
    expose: [1, 2]
    volumes: ['./one:/data', './logs:/logs']
    depends_on: { b: { condition: service_healthy } }
    networks: { front: { aliases: [one] } }
    healthcheck: { test: [CMD, one], retries: 2 }
    extra_hosts: ['one.test:10.0.0.1']
    hostname: kept
  b: { image: b, ports: ['82:82'], environment: { A: 1 }, build: ., command: one, depends_on: [c] }
  c: { image: c }
  gone: { image: gone }
networks: { front: }`,
      'docker-compose.override.yml': `services:
  a:
    image: a:2
    build: { target: dev }
    command: three
    entrypoint: null
    environment: { CHANGED: 2, ADDED: 2, RESET: !reset null, NULLED: }
    env_file: [b.env]
    ports: ['81:81', '90:80']
    expose: [2, 3]
    volumes: ['./two:/data:ro']
    depends_on: [b, c]
    networks: { front: { aliases: [two] }, default: }
    healthcheck: { test: two }
    extra_hosts: { one.test: 10.0.0.2 }
  b:
    ports: !override ['83:83']
    environment: !override { B: 2 }
    build: !reset null
    depends_on: !reset []
  c:
  gone: !reset null
  added: { image: added }`,
    },
  },

  extends: {
    files: {
      'common/base.env': 'FROM_FILE=1',
      'common/base.yaml': `services:
  root: { build: ./root, environment: { ROOT: '\${WHO}' }, env_file: base.env, volumes: ['./data:/data'] }
  base: { extends: root, ports: ['80:80'], command: base, environment: [LEVEL=base] }`,
      'compose.yaml': `services:
  a: { extends: { file: common/base.yaml, service: base }, ports: ['81:81'], environment: { LEVEL: a } }
  b: { extends: { service: a }, ports: !override ['82:82'], command: !reset null, depends_on: [c] }
  c: { image: c }
  d: { extends: b }`,
      '.env': 'WHO=project',
    },
  },

  include: {
    files: {
      '.env': 'OUTER=outer\nBOTH=outer',
      'db/.env': 'INNER=inner\nBOTH=inner',
      'db/compose.yaml': `services:
  db: { build: ., environment: ['ALL=$OUTER $INNER $BOTH', INNER], volumes: ['rows:/rows'] }
volumes: { rows: }`,
      'mail/one.yaml': "services: { mail: { build: ./image, environment: ['A=$A'] } }",
      'mail/two.yaml': 'services: { mail: { expose: [25] } }',
      'mail.env': 'A=given',
      'compose.yaml': `include:
  - db/compose.yaml
  - { path: [mail/one.yaml, mail/two.yaml], project_directory: ., env_file: mail.env }
services:
  a: { image: a, depends_on: [db], environment: ['INNER=\${INNER-unseen}'] }`,
      'compose.override.yaml': 'services: { db: { expose: [5432] } }',
    },
  },

  'COMPOSE_FILE and COMPOSE_PROFILES': {
    files: {
      '.env': 'COMPOSE_PATH_SEPARATOR=,\nCOMPOSE_FILE=deploy/one.yaml,two.yaml\nCOMPOSE_PROFILES=x,y\nA=1',
      'compose.yaml': 'services: { unread: { image: a } }',
      'deploy/one.yaml': "services: { a: { build: ., profiles: [y, z], environment: ['A=$A'] } }",
      'two.yaml': 'services: { b: { build: ./b }, c: { image: c, profiles: [z] } }',
    },
  },

  profiles: {
    profiles: ['debug'],
    environment: { COMPOSE_PROFILES: 'tools' },
    files: {
      'compose.yaml': `services:
  a: { image: a, depends_on: { c: { condition: service_started, required: false } } }
  b: { image: b, profiles: [debug] }
  c: { image: c, profiles: [tools], env_file: none.env }`,
    },
  },
};
