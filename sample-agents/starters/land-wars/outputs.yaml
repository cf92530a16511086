outputs:
  orders: {} # the sheet: `agon schema land-wars-sheet` prints its schema
  memory: {} # how often each seat has attacked this one. Nothing else survives a round
