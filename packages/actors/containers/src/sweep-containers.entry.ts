// Reads a pipe from the owner of a project. The kernel closes that even after SIGKILL, and an orderly stop ends this first.
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { sweep } from './sweep';

const [project = '', folder = '', ...engine] = process.argv.slice(2);

async function clearUp(): Promise<void> {
  rmSync(folder, { recursive: true, force: true });
  await sweep(engine, project);
  // The engine may still have been making something.
  await sleep(2000);
  await sweep(engine, project);
}

process.stdin.on('close', () => void clearUp()).resume();
