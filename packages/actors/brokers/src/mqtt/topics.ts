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

/** Moves topics and client ids into a corner of the broker that is ours alone, and back. */
export class TopicSpace {
  constructor(private readonly prefix: string) {}

  /** Takes a topic or a filter. An empty one is a mistake, and stays one. */
  outward(name: string): string {
    const [share, topic] = splitShared(name);
    if (this.prefix === '' || topic === '' || topic.startsWith('$SYS/')) return name;
    // Wildcards do not take topics that start with $, so those get a first level of their own.
    return `${share}${this.prefix}${topic.startsWith('$') ? '-' : '/'}${topic}`;
  }

  inward(topic: string): string {
    return this.prefix !== '' && topic.startsWith(this.prefix) ? topic.slice(this.prefix.length + 1) : topic;
  }

  clientId(id: string): string {
    return this.prefix === '' || id === '' ? id : `${this.prefix}-${id}`;
  }
}
