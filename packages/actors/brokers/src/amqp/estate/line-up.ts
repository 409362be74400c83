import { clock, UsageError } from '@rehearsal/support';
import type { Channel } from 'amqplib';
import { complaintIn, type OwnConnection } from '../own-connection';

const LINE = 'rehearsal.turns';
const LINE_ARGUMENTS = { 'x-queue-type': 'classic', 'x-single-active-consumer': true };
const KNOCK_EVERY = 20;

async function join(channel: Channel, onTurn: () => void): Promise<void> {
  await channel.assertQueue(LINE, { durable: true, autoDelete: true, arguments: LINE_ARGUMENTS });
  await channel.consume(LINE, (knock) => knock && onTurn(), { noAck: true });
}

/**
 * Gets in line for the virtual host. Each run consumes from one queue, which delivers only to the first that is still
 * connected. So whoever gets a message has the turn, and a run that is killed gives it up.
 */
export async function lineUp(connection: OwnConnection): Promise<{ turn: Promise<void> }> {
  const channel = await connection.channel();
  let stopKnocking = (): void => {};
  let onTurn = (): void => {};
  const turn = new Promise<void>((resolve) => (onTurn = resolve));
  try {
    await join(channel, onTurn);
  } catch (error) {
    const complaint = complaintIn(error);
    // The queue went with its last consumer just as we came.
    if (complaint.startsWith('NOT_FOUND')) return lineUp(connection);
    if (!complaint.startsWith('ACCESS_REFUSED')) throw error;
    throw new UsageError(
      `Runs take turns through the queue "${LINE}", but the broker said: ${complaint}. ` +
        'Give the user rights to the queues that start with "rehearsal.", or set isolate: false.',
    );
  }
  const knock = (): void => {
    stopKnocking = clock.after(KNOCK_EVERY, knock);
    try {
      channel.sendToQueue(LINE, Buffer.alloc(0));
    } catch {
      stopKnocking();
    }
  };
  knock();
  return { turn: turn.then(() => stopKnocking()) };
}
