import * as fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { FileError } from '../errors/errors';
import { codeOf, messageOf } from '../errors/foreign-error';
import { ownedName, sweepLeftovers } from './leftovers';
import { standardStreamAt } from './standard-stream';

/** The next content of a file. What was there stays until `putInPlace`, after which writing may go on. */
export interface Draft {
  write(text: string): Promise<void>;
  writeNow(text: string): void;
  /** Resolves when what was written is on the disk. */
  flush(): Promise<void>;
  putInPlace(): void;
  /** Discards it, unless it was put in place. */
  close(): void;
}

export function cannotBeWritten(file: string, error: unknown): FileError {
  const why = codeOf(error) === 'EISDIR' ? 'this is a folder, not a file.' : messageOf(error);
  return new FileError(`cannot be written: ${why}`, { file }, { cause: error });
}

const AS_IT_COMES = { flush: () => Promise.resolve(), putInPlace: () => undefined };

function streamDraft(stream: NodeJS.WriteStream): Draft {
  return {
    ...AS_IT_COMES,
    write: (text) =>
      new Promise((resolve, reject) => stream.write(text, (error) => (error ? reject(error) : resolve()))),
    writeNow: (text) => void stream.write(text),
    close: () => undefined,
  };
}

function descriptorDraft(descriptor: number): Draft {
  return {
    ...AS_IT_COMES,
    write: (text) => promisify(fs.writeFile)(descriptor, text),
    writeNow: (text) => fs.writeFileSync(descriptor, text),
    close: () => fs.closeSync(descriptor),
  };
}

/** Where links lead, even if nothing is there yet. The folder is made. */
function destinationOf(file: string): string {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const folder = fs.realpathSync.native(path.dirname(file));
  if (!fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink())
    return path.join(folder, path.basename(file));
  return destinationOf(path.resolve(folder, fs.readlinkSync(file)));
}

function takeOverAccess(descriptor: number, { mode, uid, gid }: fs.Stats): void {
  try {
    fs.fchmodSync(descriptor, mode);
    fs.fchownSync(descriptor, process.geteuid?.() === 0 ? uid : -1, gid);
  } catch {
    // Some file systems have no owners, and only a member may give a file to a group.
  }
}

function fileDraft(destination: string, earlier: fs.Stats | undefined, mode: number): Draft {
  if (earlier) fs.accessSync(destination, fs.constants.W_OK);
  const folder = path.dirname(destination);
  sweepLeftovers(folder);
  const name = path.join(folder, `.${ownedName('draft')}`);
  const descriptor = fs.openSync(name, 'wx', earlier?.mode ?? mode);
  if (earlier) takeOverAccess(descriptor, earlier);
  return {
    ...descriptorDraft(descriptor),
    flush: () => promisify(fs.fsync)(descriptor),
    putInPlace: () => fs.renameSync(name, destination),
    close: () => {
      fs.rmSync(name, { force: true });
      fs.closeSync(descriptor);
    },
  };
}

/** A link is followed, and a file keeps its permissions. A pipe or a device cannot be replaced, so it is written to. */
export function openDraft(file: string, modeIfNew = 0o666): Draft {
  const stream = standardStreamAt(file);
  if (stream) return streamDraft(stream);
  const earlier = fs.statSync(file, { throwIfNoEntry: false });
  if (earlier && !earlier.isFile()) return descriptorDraft(fs.openSync(file, 'w'));
  return fileDraft(destinationOf(file), earlier, modeIfNew);
}
