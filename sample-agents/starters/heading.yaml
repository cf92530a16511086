# How Agon calls this agent. An edit here needs no new build.

agon: 1 # the manifest format
name: NAME # shown in results and replays
game: GAME
component: bot.wasm # `agon build` writes it
