# yaml-language-server: $schema=../../schemas/choreography.schema.json
version: 1
name: Lift

roles:
  dispatcher: { contract: contracts/dispatcher.yaml }

services:
  dispatcher:
    module: dist/dispatcher.js
