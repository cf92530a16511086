agon: 1
name: drifter
game: ants
component: ../../guests/drifter.wasm
