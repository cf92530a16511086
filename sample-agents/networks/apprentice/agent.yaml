agon: 1
name: apprentice
game: ants
model: net.onnx
inputs:
  patches:
    tensor: i8[N, 7, 15, 15] # what lies within 7 cells of each ant
    adapter: |
      .size as $s
      | [ (.mine, .foes, .food, (.hills | map(select(.[2] == 0)), map(select(.[2] != 0))) | scatter($s)),
          (.water.rle, .vis.rle | rle_expand($s)) ]
      | stack
      | patches($obs.mine; 7)
outputs:
  policy:
    tensor: f32[N, 5, 1, 1]
orders: .policy | reshape([-1, 5]) | sample | map(["N", "E", "S", "W", "-"][.])
