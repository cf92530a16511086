agon: 1
name: reflex
game: ants
component: ../../guests/reflex.wasm
inputs:
  board:
    tensor: i8[1, 7, H, W]
    adapter: |
      .size as $s
      | [ (.mine | scatter($s)),
          (.foes | scatter($s)),
          (.food | scatter($s)),
          ([.hills[] | select(.[2] == 0)] | scatter($s)),
          ([.hills[] | select(.[2] != 0)] | scatter($s)),
          (.water.rle | rle_expand($s)),
          (.vis.rle | rle_expand($s)) ]
      | stack
outputs:
  policy:
    tensor: i8[1, 5, H, W]
orders: .policy | at($obs.mine) | argmax | map(["N", "E", "S", "W", "-"][.])
