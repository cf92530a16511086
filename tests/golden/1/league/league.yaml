agon: 1
name: golden
game: ants
turns: 40
maps: [small.map]
final_games: 2
