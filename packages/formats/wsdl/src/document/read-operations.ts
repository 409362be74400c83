import { suggest } from '@rehearsal/support';
import type { FaultBinding, OperationBinding } from '../messages/operation-binding';
import type { Components } from './components';
import type { Policies } from './policy';
import { encodingOf, partsOf, readMessage, soapExtensions } from './read-message';
import type { Port } from './read-ports';
import type { WsdlNode } from './wsdl-node';

/** Overloads share a name. The names of their inputs tell them apart, or failing that their order. */
function abstractOperation(bound: WsdlNode, position: number, declared: readonly WsdlNode[]): WsdlNode {
  const overloads = declared.filter(({ name }) => name === bound.name);
  const inputName = bound.child('input')?.attribute('name');
  const byInput = overloads.filter((overload) => overload.child('input')?.attribute('name') === inputName);
  const found = byInput.length === 1 ? byInput[0] : (overloads[position] ?? overloads[0]);
  if (found !== undefined) return found;
  const names = declared.map(({ name }) => name);
  return bound.fail(`the binding's portType has no operation "${bound.name}". ${suggest(bound.name, names)}`);
}

function statedAction(message: WsdlNode | undefined): string | undefined {
  return message?.element.attributes.find(({ name }) => name === 'Action')?.value.trim() || undefined;
}

/** WS-Addressing's default action pattern for WSDL 1.1. */
function defaultAction(portType: WsdlNode, ...steps: string[]): string {
  const delimiter = /^urn:/i.test(portType.targetNamespace) ? ':' : '/';
  return [portType.targetNamespace.replace(/\/$/, ''), portType.name, ...steps].join(delimiter);
}

function readFaults(
  abstract: WsdlNode,
  bound: WsdlNode,
  portType: WsdlNode,
  port: Port,
  components: Components,
): FaultBinding[] {
  return abstract.children('fault').map((fault) => {
    // Contracts in use name fault messages that they never define; such a fault just has no detail.
    const message = components.find('message', fault, 'message');
    const name = fault.attribute('name') ?? message?.name ?? fault.name;
    const boundFault = bound.children('fault').find((candidate) => candidate.attribute('name') === name);
    const encoding = encodingOf(soapExtensions(boundFault, 'fault')[0], port.version);
    const action = statedAction(fault) ?? defaultAction(portType, abstract.name, 'Fault', name);
    return { name, parts: partsOf(message), encoding, action };
  });
}

/** Joins each operation of a port's binding with its abstract half. */
export function readOperations(port: Port, components: Components, policies: Policies): OperationBinding[] {
  const { binding, version, address } = port;
  const portType = components.get('portType', binding, 'type');
  const declared = portType.children('operation');
  const defaultStyle = soapExtensions(binding, 'binding')[0]?.attribute('style');
  const policy = policies.of(port.port ? [binding, port.port] : [binding]);
  const portName = (port.port ?? binding).name;
  const portNames = [portName, `${port.service?.name}/${portName}`, binding.name];
  const namespace = portType.targetNamespace;
  const seen = new Map<string, number>();

  return binding.children('operation').map((bound) => {
    const { name } = bound;
    const position = seen.get(name) ?? 0;
    seen.set(name, position + 1);
    const abstract = abstractOperation(bound, position, declared);
    const [soapOperation] = soapExtensions(bound, 'operation');
    const soapAction = soapOperation?.attribute('soapAction') ?? '';
    const context = {
      components,
      version,
      isRpc: (soapOperation?.attribute('style') ?? defaultStyle) === 'rpc',
    };
    const input = abstract.child('input');
    const output = abstract.child('output');
    const inputName = input?.attribute('name') ?? (output ? `${name}Request` : name);
    const responseName = `${name}Response`;
    return {
      name,
      inputName,
      documentation: abstract.documentation ?? bound.documentation,
      port: portName,
      portNames,
      address,
      namespace,
      version,
      policy,
      soapAction,
      request: {
        ...readMessage(input, bound.child('input'), { ...context, wrapper: { namespace, name } }),
        action: statedAction(input) ?? (soapAction || defaultAction(portType, inputName)),
      },
      response: output && {
        ...readMessage(output, bound.child('output'), {
          ...context,
          wrapper: { namespace, name: responseName },
        }),
        action: statedAction(output) ?? defaultAction(portType, output.attribute('name') ?? responseName),
      },
      faults: readFaults(abstract, bound, portType, port, components),
    };
  });
}
