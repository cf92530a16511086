# yaml-language-server: $schema=../agent.schema.json
#
# A head for each ant, from a wrapped window of the seven planes around it.

agon: 1
name: per-ant
game: ants
model: net.onnx
inputs:
  patches:
    tensor: f32[N, 7, 5, 5] # a radius of 2
    adapter: |
      .size as $s
      | [ (.mine | scatter($s)),
          (.foes | scatter($s)),
          (.food | scatter($s)),
          (.water.rle | rle_expand($s)),
          ([.hills[] | select(.[2] == 0)] | scatter($s)),
          ([.hills[] | select(.[2] != 0)] | scatter($s)),
          (.vis.rle | rle_expand($s)) ]
      | stack
      | patches($obs.mine; 2)
outputs:
  policy:
    tensor: f32[N, 5]
orders: .policy | argmax | map(["N", "E", "S", "W", "-"][.])
