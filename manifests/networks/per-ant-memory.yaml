# yaml-language-server: $schema=../agent.schema.json
#
# The same with a recurrent state for each ant, as from a GRU. The network's output for the state
# must be named `ant_memory`.

agon: 1
name: per-ant-memory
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
  state:
    tensor: f32[N, 8]
    adapter: .ant_memory // zeros([(.mine | length), 8])
outputs:
  policy:
    tensor: f32[N, 5]
  ant_memory:
    tensor: f32[N, 8]
    follow: ids # a newborn starts from zeros
orders: .policy | argmax | map(["N", "E", "S", "W", "-"][.])
