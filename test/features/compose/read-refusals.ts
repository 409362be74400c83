import { withValues, type Files } from './read-cases';

/** Projects that Compose refuses, and what we say of each. */
export const REFUSED: Readonly<Record<string, readonly [Files, RegExp]>> = {
  'a required variable': [
    { 'compose.yaml': 'services:\n  a:\n    image: ${TAG:?choose one}' },
    /compose\.yaml:3: services\.a\.image: the required variable TAG has no value: choose one/,
  ],
  'an open brace': [withValues(['${A']), /environment\.V0: a "\$\{" must start/],
  'an unknown operator': [withValues(['${A/b/c}']), /environment\.V0: a "\$\{" must start/],
  'an open quote in .env': [
    { ...withValues([]), '.env': 'A=1\n\nB="two\n' },
    /\.env:3: the value of B has no closing quote/,
  ],
  'a stray line in .env': [
    { ...withValues([]), '.env': 'A=1\nnot a pair!\n' },
    /\.env:2: this line must be NAME=value/,
  ],
  'a missing env_file': [
    { 'compose.yaml': 'services:\n  a:\n    image: a\n    env_file: none.env' },
    /compose\.yaml:4: services\.a\.env_file: there is no file .*none\.env/,
  ],
  'a bad port in the override': [
    {
      ...withValues([]),
      'compose.override.yaml': 'services:\n  a:\n    ports:\n      - 80\n      - 80:http',
    },
    /compose\.override\.yaml:5: services\.a\.ports\[1\]: a port must be like/,
  ],
  'ranges of two lengths': [
    { 'compose.yaml': 'services: { a: { image: a, ports: [1-2:1-3] } }' },
    /same length/,
  ],
  'an unknown dependency': [
    { 'compose.yaml': 'services:\n  a:\n    image: a\n    depends_on: [rediss]\n  redis: { image: r }' },
    /compose\.yaml:4: .*no service "rediss"\. Did you mean "redis"/,
  ],
  'a dependency in another profile': [
    { 'compose.yaml': 'services: { a: { image: a, depends_on: [b] }, b: { image: b, profiles: [x] } }' },
    /"b" runs only with the profile x/,
  ],
  'no image': [
    { 'compose.yaml': 'services:\n  a:\n    command: a' },
    /compose\.yaml:2: services\.a: a service needs an image/,
  ],
  'a misspelt key': [
    { 'compose.yaml': 'service: { a: { image: a } }' },
    /:1: service: .*Did you mean "services"/,
  ],
  'a mapping in a list of variables': [
    { 'compose.yaml': 'services:\n  a:\n    image: a\n    environment:\n      - A: 1' },
    /compose\.yaml:5: services\.a\.environment\[0\]: this must be text/,
  ],
  'a loop of extends': [
    { 'compose.yaml': 'services: { a: { extends: b }, b: { extends: a } }' },
    /extends itself/,
  ],
  'a loop of includes': [
    { 'compose.yaml': 'include: [b.yaml]', 'b.yaml': 'include: [compose.yaml]' },
    /b\.yaml:1: .*included by itself/,
  ],
  'an open quote in a command': [
    { 'compose.yaml': `services: { a: { image: a, command: 'say "hi' } }` },
    /quote that is not closed/,
  ],
  'a time with no unit': [
    { 'compose.yaml': 'services: { a: { image: a, healthcheck: { interval: 5 } } }' },
    /healthcheck\.interval: this must be a time/,
  ],
};
