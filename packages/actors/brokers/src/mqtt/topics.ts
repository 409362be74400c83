const SHARED = /^(\$share\/[^/]+\/)(.+)$/s;

/** `$share/group/a/b` as `['$share/group/', 'a/b']`; the first part is empty for an ordinary filter. */
export function splitShared(filter: string): [share: string, filter: string] {
  const [, share = '', rest = filter] = SHARED.exec(filter) ?? [];
  return [share, rest];
}

export function topicMatches(filter: string, topic: string): boolean {
  if (filter === topic) return true;
  if (topic.startsWith('$') && !filter.startsWith('$')) return false;
  const wanted = filter.split('/');
  const levels = topic.split('/');
  for (const [index, level] of wanted.entries()) {
    if (level === '#') return true;
    if (index >= levels.length || (level !== '+' && level !== levels[index])) return false;
  }
  return wanted.length === levels.length;
}

/** Whether an event can be published under this name. A broker hangs up on any other. */
export function isTopic(name: string): boolean {
  return name !== '' && !/[+#\0]/.test(name);
}
