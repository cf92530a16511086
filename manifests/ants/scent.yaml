# yaml-language-server: $schema=../agent.schema.json
#
# An agent that knows only tensors, as a trained network would. The adapters are jq, with the tensor
# builtins of SPEC.md. Its source is in sample-agents/ants/scent.

agon: 1
name: scent
game: ants
component: ../../guests/scent.wasm
inputs:
  board:
    tensor: i8[1, 7, H, W] # H and W take their lengths here, and must agree below
    adapter: | # its document is the observation
      .size as $s
      | [ (.mine | scatter($s)),
          (.foes | scatter($s)),
          (.food | scatter($s)),
          ([.hills[] | select(.[2] == 0)] | scatter($s)),
          ([.hills[] | select(.[2] != 0)] | scatter($s)),
          (.water.rle | rle_expand($s)),
          (.vis.rle | rle_expand($s)) ]
      | stack
  scent:
    tensor: f32[1, 1, H, W]
    adapter: .memory // zeros([1, 1] + .size) # there is no memory on the first turn
outputs:
  policy:
    tensor: f32[1, 5, H, W]
  memory:
    tensor: f32[1, 1, H, W]
orders: | # its document is the outputs by name
  .policy | at($obs.mine) | argmax | map(["N", "E", "S", "W", "-"][.])
