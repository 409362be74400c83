import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Choreography } from 'choreo-rehearsal';
import { parse, stringify } from 'yaml';
import { inCorpus } from './manifest';

const ROOT = path.join(__dirname, '../../..');
const COMPOSE = path.join(
  process.env.COMPOSE_TOOLS ?? path.join(ROOT, '.rehearsal/compose'),
  'bin/docker-compose',
);
const RECORDER = path.join(ROOT, 'test/features/compose/fixtures/run-recorder.js');

interface Service {
  readonly image?: string;
  readonly build?: object;
  readonly command?: string[];
  readonly environment?: object;
  readonly container_name?: string;
  readonly hostname?: string;
  readonly restart?: string;
  readonly depends_on?: object;
  readonly networks: object;
  readonly ports?: { host_ip: string; published: string }[];
  readonly volumes?: { target: string }[];
}

interface Config {
  readonly name: string;
  readonly services: Record<string, Service>;
  readonly volumes?: Record<string, { name: string }>;
}

type Draft = Record<'services' | 'dependencies', Record<string, { container: string }> | undefined>;

const scratch = mkdtempSync(path.join(tmpdir(), 'compose-'));
afterAll(() => rmSync(scratch, { recursive: true }));

test.each(readdirSync(inCorpus('compose')))(
  "Compose accepts the override for %s's drafted descriptor",
  async (name) => {
    const cwd = path.join(scratch, name);
    cpSync(inCorpus(`compose/${name}`), cwd, { recursive: true });
    execFileSync(process.execPath, [path.join(ROOT, 'dist/rehearsal.js'), 'init', 'compose.yaml'], {
      cwd,
      stdio: 'pipe',
    });
    const descriptor = path.join(cwd, 'choreography.yaml');
    const draft = parse(readFileSync(descriptor, 'utf8')) as Draft;
    const command = [process.execPath, RECORDER, `${cwd}/noted`, COMPOSE, 'compose'];
    writeFileSync(descriptor, stringify({ ...draft, compose: { files: ['compose.yaml'], command } }));

    await expect((await Choreography.load(descriptor)).enact()).rejects.toThrow(/no such image/);

    const { config } = JSON.parse(readFileSync(`${cwd}/noted`, 'utf8')) as { config: string };
    const merged = parse(config) as Config;
    const original = parse(String(execFileSync(COMPOSE, ['config'], { cwd }))) as Config;
    const players = Object.entries({ ...draft.dependencies, ...draft.services });
    expect(players.map(([, { container }]) => container).sort()).toEqual(
      Object.keys(original.services).sort(),
    );
    expect(Object.keys(merged.services).sort()).toEqual(
      players.map(([player]) => `rehearsal-${player}`).sort(),
    );
    expect(merged.name).toMatch(/^rehearsal-[\da-f]{12}$/);
    for (const [player, { container }] of players) {
      const theirs = original.services[container] as Service;
      const ours = merged.services[`rehearsal-${player}`] as Service;
      const essence = ({ build, command, environment = {}, volumes = [] }: Service): object => ({
        ...{ build, command, environment },
        volumes: volumes.map(({ target }) => target).filter((target) => target !== '/etc/resolv.conf'),
      });
      expect(essence(ours)).toEqual(essence(theirs));
      expect(ours.image).toBe(theirs.build ? `${merged.name}-${player}` : theirs.image);
      expect(ours).toMatchObject({ container_name: `${merged.name}-${player}`, restart: 'no' });
      expect([ours.networks, ours.depends_on, ours.hostname]).toEqual([
        { rehearsal: null },
        undefined,
        undefined,
      ]);
      expect(ours.ports).toMatchObject([
        { host_ip: '127.0.0.1', published: expect.stringMatching(/^2\d{4}$/) as string },
      ]);
    }
    for (const volume of Object.values(merged.volumes ?? {})) expect(volume.name).toContain(merged.name);
  },
);
