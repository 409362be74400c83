import type { IClientOptions, IClientPublishOptions, IClientSubscribeOptions } from 'mqtt';
import type { Labelled } from '../payload';
import { need } from '../plan';

export const ROLES = ['a', 'b', 'c'] as const;
export const CLIENT_IDS = ['d-x', 'd-y', 'd-z'];
export const TOPICS = ['d/orders', 'd/orders/new', 'd/orders/eu/new', 'd/stock', 'd/stock/'];
export const WILL_TOPICS = ['d/will/one', 'd/will/two'];

/** In seconds. A program waits out the first, and never lasts as long as the second. */
export const [SOON, NEVER] = [1, 3600];

export type QoS = 0 | 1 | 2;

export interface Publish extends Labelled {
  readonly topic: string;
  readonly retain: boolean;
  /** `correlationData` is in hexadecimal. */
  readonly properties?: Omit<NonNullable<IClientPublishOptions['properties']>, 'correlationData'> & {
    correlationData?: string;
  };
}

export interface Login extends Pick<IClientOptions, 'clean' | 'properties' | 'autoAssignTopicAlias'> {
  readonly protocolVersion: 4 | 5;
  /** The broker assigns one in place of the empty one. */
  readonly clientId: string;
  readonly will?: Publish & { qos: QoS; delay?: number };
}

export type Command =
  | { do: 'connect'; login: Login }
  | { do: 'subscribe'; filter: string; options: IClientSubscribeOptions }
  | { do: 'unsubscribe'; filter: string }
  // One QoS for all, since a broker may let one overtake another.
  | { do: 'publish'; qos: QoS; messages: Publish[] }
  // It acknowledges nothing of QoS 1 from here on.
  | { do: 'mute' }
  | { do: 'end'; how: 'politely' | 'with will' | 'abruptly' };

export type Action = Command & { on: (typeof ROLES)[number] };

export interface Step {
  readonly action: Action;
  /** The role whose connection this one takes over. */
  readonly ousts?: string;
  /** The label of a will that a timer is going to publish. */
  readonly timedWill?: string;
}

/** Who is connected. Mosquitto has one thread, so round trips are barriers enough without a model of its routing. */
export class MqttModel {
  readonly logins = new Map<string, Login>();
  readonly muted = new Set<string>();

  apply(action: Action): Step {
    const login = this.logins.get(action.on);
    if (action.do === 'connect') {
      need(!login);
      const { clientId } = action.login;
      const [ousts] = [...this.logins].find(([, other]) => clientId && other.clientId === clientId) ?? [];
      if (ousts) this.#leave(ousts);
      this.logins.set(action.on, action.login);
      return { action, ousts };
    }
    need(login);
    if (action.do === 'mute') this.muted.add(action.on);
    if (action.do !== 'end') return { action };
    this.#leave(action.on);
    need(action.how !== 'with will' || login.protocolVersion === 5);
    const expiresSoon = login.properties?.sessionExpiryInterval === SOON;
    // Only its will shows that a session has expired.
    need(!expiresSoon || action.how !== 'politely');
    const isTimed = action.how !== 'politely' && (expiresSoon || login.will?.delay === SOON);
    return { action, timedWill: isTimed ? login.will?.label : undefined };
  }

  #leave(role: string): void {
    this.logins.delete(role);
    this.muted.delete(role);
  }
}
