outputs:
  orders: {} # "N", "E", "S", "W" or "-" for each ant of `mine`
  ant_memory: # each ant's heading. Nothing else survives a turn; declare `memory` to keep more
    follow: ids # rows come back in the next turn's order of `mine`; a newborn's is null
