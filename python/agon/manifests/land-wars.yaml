# Land Wars as arrays. Seats are counted from the observer, who is 0, and cells are in the order of
# the observation's `board`.
#
# The policy makes five choices of a cell, where 127 is none: one to reinforce with the whole
# allowance, three to attack, and one to fortify. Each march takes all that can be spared from the
# strongest neighbour that has not yet marched. A choice that is not legal is dropped, so every
# sheet stands. It says nothing, and assesses everyone as neutral.

agon: 1
name: five-choices
game: land-wars
model: net.onnx
inputs:
  cells:
    tensor: i16[1, 127, 9] # a flag for each owner and for none, the troops, a known resource
    adapter: |
      [ ([.board[] | .owner // 6] | one_hot(7) | gather([(range(6) + $obs.you) % 6, 6]; 1)),
        ([[.board[].troops], [.board[].resource == true]] | stack(1)) ]
      | concat(1)
  clock:
    tensor: i8[1, 2]
    adapter: "[.round, .allowance]"
  relations:
    tensor: i8[1, 6, 6, 9] # from, to: last round's six assessments, and a flag for each tone
    adapter: |
      ( [ ("from", "target", "stance", "trust", "threat", "cooperate", "attack", "certainty") as $key
          | 0, .assessments[][$key] ] # column 0 is for those who made none
        | reshape([8, -1]) ) as $said
      | [range($said[0] | length)] as $columns
      | ($said[:2] | permute([1, 0]) | scatter([6, 6]; $columns) | reshape([36])) as $column
      | [ ($said[2:] | gather($column; 1) | reshape([6, 6, 6])),
          ( [.messages[-18:][] | select(.round == $obs.round - 1)]
            | [ ("friendly", "neutral", "hostile") as $tone
                | map(select(.tone == $tone) | [.from, .to]) | scatter([6, 6]) ]
            | stack ) ]
      | concat(0) | roll([-$obs.you, -$obs.you]) | permute([1, 2, 0])
  legal:
    tensor: i8[1, 5, 128] # 1 for the cells that each choice may name
    adapter: |
      ([.board[].cell] | tensor + 6) as $cells
      | def flags: tensor + 6 | scatter([13, 13]) | at($cells) | pad([0]; [1]; 1);
        .options
      | ([.attack[].to] | flags) as $targets
      | [(.reinforce | flags), $targets, $targets, $targets, ([.fortify[].to] | flags)]
      | stack
outputs:
  policy:
    tensor: f32[1, 5, 128]
orders: |
  (.policy[0] | argmax | map($obs.board[.].cell)) as [$home, $first, $second, $third, $haven]
  | def march($edges; $ends; $to; $made):
      [ $edges[$ends | indices([$to])[]]
        | select(.from as $from | all($made[]; .from != $from))
        | {from, to, troops: (.spare + if .from == $home then $obs.allowance else 0 end)}
        | select(.troops > 0) ]
      | max_by(.troops);
    $obs.options as {$attack, $fortify, $reinforce}
  | [$attack[].to] as $ends
  | (reduce ($first, $second, $third) as $to ([]; . + [march($attack; $ends; $to; .) | values]))
      as $attacks
  | { objective: {kind: "expand"},
      reinforce: [$reinforce | indices([$home])[] | {cell: $home, troops: $obs.allowance}],
      attacks: $attacks,
      fortify: march($fortify; [$fortify[].to]; $haven; $attacks),
      assessments: [ range(6) | select(. != $obs.you)
                     | {target: ., stance: 0, trust: 50, threat: 50, cooperate: 0, attack: 0, certainty: 0} ],
      strategy: "" }
