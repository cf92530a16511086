# yaml-language-server: $schema=../agent.schema.json
#
# A policy over the whole board, from the seven planes that Tiny-Brains uses. Copy this beside your
# network, and change `board` and `policy` to the names that it has.

agon: 1
name: seven-planes
game: ants
model: net.onnx
inputs:
  board:
    tensor: i8[1, 7, H, W] # or f32, if that is what the network takes
    adapter: | # own ants, foes, food, water, own hills, enemy hills, sight
      .size as $s
      | [ (.mine | scatter($s)),
          (.foes | scatter($s)),
          (.food | scatter($s)),
          (.water.rle | rle_expand($s)),
          ([.hills[] | select(.[2] == 0)] | scatter($s)),
          ([.hills[] | select(.[2] != 0)] | scatter($s)),
          (.vis.rle | rle_expand($s)) ]
      | stack
outputs:
  policy:
    tensor: f32[1, 5, H, W] # N, E, S, W, stay
    at: .mine # computed only where there is an ant, and then [N, 5]
orders: .policy | argmax | map(["N", "E", "S", "W", "-"][.]) # or `sample`, to draw from the softmax
