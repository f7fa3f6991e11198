defaults:
  - base
  - _self_
  - override /model: dense
  - override /overview: frozen

sets: [walls]
classes: [window, door]
