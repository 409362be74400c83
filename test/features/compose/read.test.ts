import path from 'node:path';
import {
  composeFilesAt,
  loadCompose,
  readDockerfile,
  type ComposeOptions,
  type ComposeProject,
} from '@rehearsal/compose';
import { Choreography, loadContract } from 'choreo-rehearsal';
import { rehearsal } from '../cli/rehearsal';
import { CASES, useProjects, withValues, type Files } from './read-cases';
import { REFUSED } from './read-refusals';

const write = useProjects();

function load(files: Files, options: Partial<ComposeOptions> = {}): Promise<ComposeProject> {
  return loadCompose({ files: [], folder: write(files), environment: {}, ...options });
}

test('variables come from the environment, and then from .env', async () => {
  const files = { ...withValues(['$A $B', '${C:-${A:+$$}}', '$D']), '.env': 'A=file\nB=${A}-b' };

  const { services, unset } = await load(files, { environment: { A: 'shell' } });

  expect(services.get('a')?.environment).toEqual({ V0: 'shell shell-b', V1: '$', V2: '' });
  expect(unset).toEqual(['D']);
});

test('a standard name brings its override file, and another name does not', async () => {
  const folder = write({ ...CASES.overrides?.files, 'other.yaml': '' });
  const files = composeFilesAt(path.join(folder, 'docker-compose.yml'));

  const { services } = await loadCompose({ files });

  expect([...services.keys()]).toEqual(['a', 'b', 'c', 'added']);
  expect(services.get('a')).toMatchObject({ image: 'a:2', command: ['three'], hostname: 'kept' });
  expect(services.get('b')).toMatchObject({ build: undefined, ports: [{ target: 83 }] });
  expect(composeFilesAt(path.join(folder, 'other.yaml'))).toHaveLength(1);
});

test.each(Object.entries(REFUSED))('%s is refused at its place', async (_name, [files, message]) => {
  await expect(load(files)).rejects.toThrow(message);
});

test('an error quotes no value', async () => {
  const errors = await Promise.all(
    [withValues(['sesame${']), { ...withValues([]), '.env': 'open sesame\n' }].map((files) =>
      load(files).catch(String),
    ),
  );

  expect(errors).toEqual([expect.stringContaining('compose.yaml:1'), expect.stringContaining('.env:1')]);
  expect(JSON.stringify(errors)).not.toContain('sesame');
});

test.each<[string, (text: string) => string | Buffer]>([
  ['a byte order mark and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
])('files saved with %s read the same', async (_name, save) => {
  const { services } = await load({
    '.env': save('TOWN=Malmö\nLINES="a\nb"\n'),
    Dockerfile: save('FROM node\nEXPOSE 80 \\\n  81\n'),
    'compose.yaml': save('services:\n  a:\n    build: .\n    env_file: .env\n    hostname: $TOWN\n'),
  });
  const { build, environment, hostname } = services.get('a') ?? {};

  expect([environment, hostname]).toEqual([{ TOWN: 'Malmö', LINES: 'a\nb' }, 'Malmö']);
  expect(build && (await readDockerfile(build))).toMatchObject({ from: 'node', expose: [80, 81] });
});

test("a Dockerfile's stage has what its ancestors say, and nothing of the others", async () => {
  const dockerfileInline = `ARG BASE=node:18
    FROM \${BASE} AS base
    ENV PORT=3000 NAME="a b"
    WORKDIR /srv
    EXPOSE $PORT 53/udp
    FROM base AS dev
    WORKDIR app
    CMD npm run dev
    FROM nginx
    EXPOSE 80`;
  const build = { context: '.', dockerfile: 'Dockerfile', dockerfileInline, args: { BASE: 'node:22' } };

  expect(await readDockerfile({ ...build, target: 'dev' })).toEqual({
    from: 'node:22',
    environment: { PORT: '3000', NAME: 'a b' },
    expose: [3000],
    workingDir: '/srv/app',
    command: ['sh', '-c', 'npm run dev'],
  });
  expect(await readDockerfile(build)).toEqual({ from: 'nginx', environment: {}, expose: [80] });
});

describe('a Compose file in the wrong place', () => {
  test.each([
    'services: { a: { image: a } }',
    "version: '3'\nservices: { a: { build: . } }",
    'version: 3.8\nservices: { a: { ports: !override [80] } }',
    '{ "services": { "a": { "image": "a" } } }',
    'include: [other.yaml]',
  ])('gets the advice to run init: %j', async (text) => {
    const file = path.join(write({ 'stack.yml': text }), 'stack.yml');
    const advice = `To draft a descriptor from it, run: npx rehearsal init "${file}"`;

    await expect(Choreography.load(file)).rejects.toThrow(
      `this is a Compose file, not a descriptor. ${advice}`,
    );
    await expect(loadContract(file)).rejects.toThrow(`this is a Compose file, not a contract. ${advice}`);
  });

  test('on the command line too', async () => {
    const { code, stderr } = await rehearsal(['up', path.join(write(withValues([])), 'compose.yaml')]);

    expect([code, stderr]).toEqual([2, expect.stringContaining('npx rehearsal init')]);
  });

  test.each([
    ['services: { a: { command: a } }', /roles/],
    ['roles: { a: }\nservices: { a: { image: a } }', /image/],
    ['version: 2\nroles: { a: }', /Upgrade/],
  ])('a faulty descriptor is not taken for one: %j', async (text, message) => {
    const error = await Choreography.load(path.join(write({ 'a.yaml': text }), 'a.yaml')).catch(String);

    expect(error).toMatch(message);
    expect(error).not.toContain('Compose file, not');
  });
});
