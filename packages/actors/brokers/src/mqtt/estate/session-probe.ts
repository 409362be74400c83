import type { Socket } from 'node:net';
import type { IConnectPacket, IPublishPacket, Packet } from 'mqtt-packet';
import { FrameSplitter } from '../../taps/frame-splitter';
import { MqttCodec } from '../mqtt-codec';

const FOR_EVER = 0xffffffff;

/** `unknown`: the broker would not say. `held`: its first message is one that is to stay. */
export type SessionState = 'absent' | 'empty' | 'held' | 'unknown';

/**
 * Resumes a service's session in its name, to see what is there before its own CONNECT can end it. A client library
 * would acknowledge what comes. A session that was not there is left so, except under MQTT 3.1.1.
 * @param isToGo Says which of the waiting messages to take out. The first that stays ends the look.
 */
export function probeSession(
  socket: Socket,
  { clientId, username, password }: IConnectPacket,
  protocolVersion: 4 | 5,
  isToGo: (packet: IPublishPacket) => boolean,
): Promise<SessionState> {
  const codec = new MqttCodec(Infinity, protocolVersion);
  const send = (packet: Packet): unknown => socket.write(codec.encode(packet));
  let state: SessionState = 'unknown';
  let hasTaken = false;
  const leave = (found: SessionState): void => {
    state = found;
    const isToEnd = found === 'absent' && protocolVersion === 5;
    socket.end(
      codec.encode({ cmd: 'disconnect', ...(isToEnd && { properties: { sessionExpiryInterval: 0 } }) }),
    );
  };
  const hear = (packet: Packet): unknown => {
    if (socket.writableEnded) return;
    const { cmd, messageId } = packet;
    if (cmd === 'connack' && (packet.returnCode ?? packet.reasonCode)) return socket.end();
    // What waits in the session comes before the answer to a ping.
    if (cmd === 'connack') return packet.sessionPresent ? send({ cmd: 'pingreq' }) : leave('absent');
    if (cmd === 'pubrel') return send({ cmd: 'pubcomp', messageId });
    if (cmd === 'publish' && !isToGo(packet)) return leave('held');
    if (cmd === 'publish' && packet.qos > 0) send({ cmd: packet.qos === 1 ? 'puback' : 'pubrec', messageId });
    if (cmd === 'pingresp') return hasTaken ? ((hasTaken = false), send({ cmd: 'pingreq' })) : leave('empty');
    return (hasTaken = true);
  };
  const splitter = new FrameSplitter(
    (bytes) => codec.sizeOf(bytes),
    (frame) => hear(codec.decode(frame)),
  );
  return new Promise((resolve) => {
    socket
      .setNoDelay(true)
      .on('error', () => {})
      .on('close', () => resolve(state));
    socket.on('data', (chunk: Buffer) => {
      try {
        splitter.push(chunk);
      } catch {
        socket.destroy();
      }
    });
    const properties = protocolVersion === 5 ? { sessionExpiryInterval: FOR_EVER } : undefined;
    send({ cmd: 'connect', protocolVersion, clientId, clean: false, username, password, properties });
  });
}
