# yaml-language-server: $schema=../../schemas/choreography.schema.json
version: 1
name: Matrix

roles:
  matrix: { contract: contracts/matrix.yaml }

services:
  matrix:
    module: dist/matrix.js
