export function definitions(...parts: string[]): string {
  return `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">\n${parts.join('\n')}\n</definitions>`;
}

/** Sequence flows along a path of ids, such as `start pay end`; commas separate several paths. */
export function flows(paths: string): string {
  return paths
    .split(',')
    .map((one) => one.trim().split(/\s+/))
    .flatMap((ids) =>
      ids
        .slice(1)
        .map((to, at) => `<sequenceFlow id="${ids[at]}-${to}" sourceRef="${ids[at]}" targetRef="${to}"/>`),
    )
    .join('\n');
}

/** Elements of one type, by their ids. */
export function nodes(type: string, ids: string): string {
  return ids
    .split(' ')
    .map((id) => `<${type} id="${id}"/>`)
    .join('\n');
}

/** A task written `A>B name`, or `A<>B name` if it is two-way. Its participants are A to D, or M, which has many. */
export function task(id: string, text: string, loopType = 'None'): string {
  const [, from, arrow, to, name = id] = /^(\w+)(<?>)(\w+)(?: (.*))?$/.exec(text) ?? [];
  const routes = arrow === '>' ? [`${from}${to}`] : [`${to}${from}`, `${from}${to}`];
  const refs = routes.map((route) => `<messageFlowRef>${route}</messageFlowRef>`).join('');
  const bands = `<participantRef>${from}</participantRef><participantRef>${to}</participantRef>`;
  return `<choreographyTask id="${id}" name="${name}" initiatingParticipantRef="${from}" loopType="${loopType}">${bands}${refs}</choreographyTask>`;
}

export function sub(id: string, loopType: string, ...parts: string[]): string {
  return `<subChoreography id="${id}" loopType="${loopType}"><participantRef>M</participantRef>\n${parts.join('\n')}\n</subChoreography>`;
}

export function choreography(...parts: string[]): string {
  const roles = [...'ABCDM'];
  const participants = roles.map(
    (id) =>
      `<participant id="${id}" name="${id}">${id === 'M' ? '<participantMultiplicity/>' : ''}</participant>`,
  );
  const routes = roles.flatMap((from) =>
    roles.map((to) => `<messageFlow id="${from}${to}" sourceRef="${from}" targetRef="${to}"/>`),
  );
  return `<choreography id="main">${[...participants, ...routes].join('')}\n${parts.join('\n')}\n</choreography>`;
}
