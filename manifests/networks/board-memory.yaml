# yaml-language-server: $schema=../agent.schema.json
#
# The seven planes with a recurrent state at every cell. The network's output for the state must be
# named `memory`. Whatever feeds it is computed over the whole board.

agon: 1
name: board-memory
game: ants
model: net.onnx
inputs:
  board:
    tensor: i8[1, 7, H, W]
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
  state:
    tensor: f32[1, 4, H, W]
    adapter: .memory // zeros([4] + .size)
outputs:
  policy:
    tensor: f32[1, 5, H, W]
    at: .mine
  memory:
    tensor: f32[1, 4, H, W]
orders: .policy | argmax | map(["N", "E", "S", "W", "-"][.])
