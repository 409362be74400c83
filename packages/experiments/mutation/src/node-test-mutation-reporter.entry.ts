import path from 'node:path';
import { Transform } from 'node:stream';
import type { TestEvent } from 'node:test/reporters';
import { Mailbox } from './suite/mailbox';

const mailbox = new Mailbox();

// Tells `rehearsal mutate` what the agent cannot: that a file's process was killed, and that all have ended.
export = new Transform({
  writableObjectMode: true,
  transform({ type, data }: TestEvent, _encoding, done) {
    if (type === 'test:fail') {
      const { signal } = data.details.error as { signal?: string | null };
      if (signal)
        mailbox.postFailure({ file: path.resolve(data.name), name: undefined }, `It was ended by ${signal}.`);
    }
    done(null, type === 'test:stderr' ? data.message : undefined);
  },
  flush(done) {
    mailbox.post({ kind: 'finished' });
    done();
  },
});
