# yaml-language-server: $schema=../../schemas/rules.schema.json
#
# Seven metamorphic relations between a cell image and an altered one, after Asteasuain. The lab alters the image.
# The analyser reports its findings on the new image before the lab alters it again.
version: 1

x-labels:
  - &alteration { from: lab }
  - &recognised { from: analyser, operation: recognised }
  - &small { from: lab, operation: sectioned, body: { size: small } }
  - &inBoth { from: analyser, operation: sections, body: { shownIn: both } }

x-consequents:
  - &both
    points: { shown: *inBoth }
    order: &soon [{ from: cut, to: shown, without: *alteration }]
  - &firstOnly
    points: { shown: { from: analyser, operation: sections, body: { shownIn: first } } }
    order: *soon
  - &secondOnly
    points: { shown: { from: analyser, operation: sections, body: { shownIn: second } } }
    order: *soon

rules:
  - name: 1a. an added mitochondrion is recognised
    respondsTo: [*recognised, { from: lab, operation: added }]
    without: *alteration

  - name: 1b. a removed mitochondrion is not recognised
    never: *recognised
    after: { from: lab, operation: removed }
    until: { from: lab, operation: added }

  - name: 2. an enlarged mitochondrion has more volume
    respondsTo:
      - { from: analyser, operation: volume, body: { change: grew } }
      - { from: lab, operation: enlarged }
    without: *alteration

  - name: 3a. a small mitochondrion shows in the first section or the second
    when: { points: { cut: *small } }
    require: [*firstOnly, *secondOnly]

  - name: 3b. a small mitochondrion does not show in both sections
    never: *inBoth
    after: *small
    until: *alteration

  - name: 3c. a mitochondrion shows in some section
    when: { points: { cut: { from: lab, operation: sectioned } } }
    require: [*both, *firstOnly, *secondOnly]

  - name: 4. a mitochondrion keeps its shape
    respondsTo:
      - { from: analyser, operation: shape, body: { change: none } }
      - { from: lab, operation: reimaged }
    without: *alteration

  - name: 5a. a mitochondrion near the nucleus stays near it
    respondsTo:
      - { from: analyser, operation: position, body: { near: nucleus } }
      - { from: lab, operation: reimaged, body: { near: nucleus } }
    without: *alteration

  - name: 5b. a mitochondrion near the boundary stays near it
    respondsTo:
      - { from: analyser, operation: position, body: { near: boundary } }
      - { from: lab, operation: reimaged, body: { near: boundary } }
    without: *alteration

  - name: 6. a larger sphere has thinner bright lines
    respondsTo:
      - { from: analyser, operation: texture, body: { change: thinner } }
      - { from: lab, operation: sphereGrown }
    without: *alteration

  - name: 7. a spherical scatterer has one texture at every orientation
    respondsTo:
      - { from: analyser, operation: texture, body: { change: none } }
      - { from: lab, operation: rotated, body: { scatterer: spherical } }
    without: *alteration
