import { createRequire } from 'node:module';

const [program, name = '', megabytes] = process.argv.slice(2);

function peakMegabytes(): number {
  return Math.round(process.resourceUsage().maxRSS / 1024);
}

/** Node's own cap covers only the heap, and the bytes of messages are outside it. */
function enforceCap(): void {
  if (peakMegabytes() > Number(megabytes)) throw new Error(`It took more than ${megabytes} MB of memory.`);
}

async function main(): Promise<void> {
  setInterval(enforceCap, 500).unref();
  // Stays so if the program is left waiting for something that can no longer come.
  process.exitCode = 1;
  const { measure } = createRequire(__filename)(`../programs/${program}.ts`) as {
    measure: (name: string) => Promise<object>;
  };
  const figures = await measure(name);
  enforceCap();
  const { user, system } = process.cpuUsage();
  const cpuSeconds = Math.round((user + system) / 1e5) / 10;
  console.log(JSON.stringify({ ...figures, peakMegabytes: peakMegabytes(), cpuSeconds }));
  process.exitCode = 0;
}

void main();
